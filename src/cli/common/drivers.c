#include "cli/common/drivers.h"

#include "kernel/files/modinfo.h"
#include "kernel/modules/device_aliases.h"

void drivers_add_modules(struct drivers *drivers, const GPtrArray *seeds, GPtrArray *modules)
{
	drivers->of_seeds = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	for (size_t i = 0; i < seeds->len; i++)
		aliases_add_drivers(seeds->pdata[i], drivers->of_seeds);
	target_add_names(modules, drivers->of_seeds);
}

static struct aliases *read_aliases(const struct target *target)
{
	g_autoptr(GPtrArray) favoured = g_ptr_array_new_null_terminated(1, g_free, true);
	g_autoptr(GPtrArray) built_in = device_aliases_built_in(target->kernel);
	g_autoptr(GPtrArray) loaded = device_aliases_of_modules(target->modules);

	for (char **name = target->module_names; name && *name; name++)
		g_ptr_array_add(favoured, module_name_of_file(*name));

	struct aliases *aliases = aliases_new((const char *const *)favoured->pdata);
	aliases_add(aliases, loaded);
	aliases_add(aliases, built_in);
	return aliases;
}

void drivers_plan(struct drivers *drivers, const struct target *target,
		  const struct catalog *catalog, const enum call_use *uses, const bool *asked,
		  GPtrArray *seeds)
{
	for (size_t i = 0; i < catalog_syscall_count(catalog); i++) {
		const struct syscall *syscall = catalog_syscall(catalog, i);

		if (uses[i] == CALL_UNUSED || !syscall->takes_modalias)
			continue;
		if (!drivers->aliases)
			drivers->aliases = read_aliases(target);
		aliases_add_seeds(drivers->aliases, syscall, seeds);
		drivers->loads_all |= asked[i] && !aliases_has_favoured(drivers->aliases);
	}
}

void drivers_clear(struct drivers *drivers)
{
	aliases_free(drivers->aliases);
	g_clear_pointer(&drivers->of_seeds, g_hash_table_unref);
}
