#include "fuzz/campaign/named_modules.h"

#include "focus/calls.h"

/* A file need not have the name of its module. */
static struct module *module_named(const GPtrArray *modules, const char *typed)
{
	g_autofree char *name = module_name_of_file(typed);

	for (size_t i = 0; i < modules->len; i++)
		if (g_str_equal(((const struct module *)modules->pdata[i])->path, typed))
			return modules->pdata[i];
	return (struct module *)module_find(modules, name);
}

GPtrArray *named_modules_find(const struct machine *machine, const char *const *names)
{
	GPtrArray *named = g_ptr_array_new();

	for (; names && *names; names++) {
		struct module *module = module_named(machine_spec(machine)->modules, *names);

		if (module && !g_ptr_array_find(named, module, NULL))
			g_ptr_array_add(named, module);
	}
	return named;
}

void named_modules_record(const GPtrArray *modules, const struct machine *machine,
			  struct store *store)
{
	const struct textmap *map = machine_facts(machine)->textmap;

	if (!map)
		return;
	store_forget_modules(store);
	if (!modules->len)
		return;
	g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
	g_autoptr(Code) code = code_new(machine_spec(machine)->kernel, modules, map, notes);
	g_autoptr(GArray) calls = calls_of_modules(code);

	for (size_t i = 0; i < modules->len; i++)
		store_add_module(store, ((const struct module *)modules->pdata[i])->name);
	for (size_t i = 0; i < code->function_count; i++) {
		const struct code_function *function = &code->functions[i];

		if (function->module)
			store_add_function(store, &(struct store_function){
							  function->name, function->module,
							  function->location, function->size });
	}
	for (size_t i = 0; i < calls->len; i++) {
		const struct code_call *call = &g_array_index(calls, struct code_call, i);

		if (call->callee->module)
			store_add_caller(store, call->caller->location, call->callee->location);
	}
}
