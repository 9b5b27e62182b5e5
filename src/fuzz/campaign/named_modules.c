#include "fuzz/campaign/named_modules.h"

#include "focus/calls.h"

GPtrArray *named_modules_find(const struct machine *machine, const char *const *names)
{
	GPtrArray *named = g_ptr_array_new();

	for (; names && *names; names++) {
		void *module = (void *)module_find_typed(machine_spec(machine)->modules, *names);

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
