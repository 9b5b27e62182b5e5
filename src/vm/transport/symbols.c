#include "vm/transport/symbols.h"

#include "arch/arch.h"
#include "base/failure.h"
#include "base/folder.h"
#include "base/order.h"
#include "kernel/files/cache.h"
#include "kernel/text/zones.h"
#include "vm/transport/agent.h"

static struct textmap *read_kallsyms(struct instance *instance, const struct kernel *kernel,
				     GError **err)
{
	g_autofree char *folder = folder_in_cache("symbols");
	g_autofree char *path = g_build_filename(folder, kernel->digest, NULL);
	g_autofree char *cached = NULL;
	struct textmap *map;

	if (g_file_get_contents(path, &cached, NULL, NULL) &&
	    (map = textmap_from_kallsyms(cached, NULL)))
		return map;

	/* Data symbols follow, and are most of the file. */
	g_autofree char *text =
		agent_read_file(instance, "/proc/kallsyms", " " TEXTMAP_LAST_SYMBOL "\n", err);
	if (!text || !(map = textmap_from_kallsyms(text, err)))
		return NULL;
	/* Without a cache the next start is only slower. */
	g_autoptr(CacheDraft) draft = cache_draft_new(NULL);
	g_autofree char *copy = draft ? cache_draft_path(draft, "kallsyms") : NULL;
	if (copy && g_file_set_contents(copy, text, -1, NULL))
		cache_draft_publish(draft, "kallsyms", path, NULL);
	return map;
}

struct textmap *symbols_read(struct instance *instance, const struct kernel *kernel,
			     const GPtrArray *modules, GError **err)
{
	g_autoptr(Textmap) map = kernel->vmlinux ? textmap_from_vmlinux(kernel->vmlinux, err)
						 : read_kallsyms(instance, kernel, err);

	for (size_t i = 0; map && i < modules->len; i++)
		if (!textmap_add_module(map, modules->pdata[i], err))
			return NULL;
	return g_steal_pointer(&map);
}

static int compare_zones(const void *a, const void *b)
{
	const struct wire_zone *x = a, *y = b;

	return ORDER(x->address, y->address);
}

GArray *symbols_find_zones(struct instance *instance, const struct textmap *map,
			   const GPtrArray *modules, GError **err)
{
	g_autoptr(GArray) zones = zones_of_kernel(map);
	const GArray *sections = textmap_sections(map);

	for (size_t i = 0; i < sections->len; i++) {
		const struct textmap_section *section =
			&g_array_index(sections, struct textmap_section, i);
		g_autofree char *path = g_strdup_printf("/sys/module/%s/sections/%s",
							section->module, section->name);
		g_autofree char *address = agent_read_file(instance, path, "\n", err);

		if (!address)
			return NULL;
		struct wire_zone zone = { g_ascii_strtoull(address, NULL, 16), section->size,
					  section->location, WIRE_ZONE_COUNTED };
		if (zone.address >= ARCH_KERNEL_START)
			g_array_append_val(zones, zone);
		else if (g_str_equal(section->name, ".text") &&
			 !module_find(modules, section->module)->is_optional)
			return fail_null(err, FAILURE_INPUT,
					 "the guest does not say where module %s is; the kernel "
					 "needs CONFIG_KALLSYMS=y",
					 section->module);
	}
	if (zones->len > WIRE_MAX_ZONES)
		return fail_null(err, FAILURE_INPUT,
				 "the modules have over %d sections of code; load fewer",
				 WIRE_MAX_ZONES);
	g_array_sort(zones, compare_zones);
	return g_steal_pointer(&zones);
}
