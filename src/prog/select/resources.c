#include "prog/select/resources.h"

GPtrArray *resources_list_makers(const struct catalog *catalog)
{
	GPtrArray *lists = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);

	for (size_t i = 0; i < catalog_resource_count(catalog); i++)
		g_ptr_array_add(lists, g_ptr_array_new());
	for (size_t i = 0; i < catalog_syscall_count(catalog); i++) {
		const struct syscall *syscall = catalog_syscall(catalog, i);

		for (size_t j = 0; j < syscall->make_count; j++) {
			for (const struct resource *kind = syscall->makes[j]; kind;
			     kind = kind->parent) {
				GPtrArray *list = lists->pdata[kind->index];

				if (!list->len || list->pdata[list->len - 1] != syscall)
					g_ptr_array_add(list, (void *)syscall);
			}
		}
	}
	return lists;
}
