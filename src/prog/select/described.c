#include "prog/select/described.h"

/* Any descriptor would bring in calls that have nothing to do with the driver. */
static bool mark_made(const struct syscall *syscall, bool *kinds)
{
	bool is_new = false;

	for (size_t i = 0; i < syscall->make_count; i++) {
		for (const struct resource *kind = syscall->makes[i];
		     kind && (kind->parent || kind == syscall->makes[i]) &&
		     !g_str_equal(kind->name, "fd");
		     kind = kind->parent) {
			is_new |= !kinds[kind->index] && resource_is_descriptor(kind);
			kinds[kind->index] |= resource_is_descriptor(kind);
		}
	}
	return is_new;
}

static bool takes_any(const struct syscall *syscall, const bool *kinds)
{
	for (size_t i = 0; i < syscall->need_count; i++)
		if (kinds[syscall->needs[i]->index])
			return true;
	return false;
}

char **described_calls(const struct catalog *catalog)
{
	const size_t count = catalog_syscall_count(catalog);
	g_autofree bool *kinds = g_new0(bool, catalog_resource_count(catalog) + 1);
	g_autofree bool *chosen = g_new0(bool, count + 1);
	g_autoptr(GStrvBuilder) names = g_strv_builder_new();

	for (bool grew = true; grew;) {
		grew = false;
		for (size_t i = 0; i < count; i++) {
			const struct syscall *syscall = catalog_syscall(catalog, i);

			if (chosen[i] || !(syscall->from_user || takes_any(syscall, kinds)))
				continue;
			chosen[i] = true;
			grew |= mark_made(syscall, kinds);
			g_strv_builder_add(names, syscall->name);
		}
	}
	return g_strv_builder_end(names);
}
