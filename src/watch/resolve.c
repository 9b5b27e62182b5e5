#include "watch/resolve.h"

#include "base/failure.h"
#include "watch/btf/load.h"
#include "watch/btf/locate.h"
#include "watch/field.h"
#include "watch/suggest.h"

#include <string.h>

struct resolver {
	struct btf *btf; /* the kernel's, which @types owns */
	struct types *types;
	struct locator *locator;
	GHashTable *modules; /* struct module_types, by struct module, once needed */
};

/* A failure is kept too, so that pahole does not fail again for each function. */
struct module_types {
	struct types *types;
	GError *error;
};

static void module_types_free(void *data)
{
	struct module_types *known = data;

	types_free(known->types);
	g_clear_error(&known->error);
	g_free(known);
}

struct resolver *resolver_new(const struct kernel *kernel, const GPtrArray *modules,
			      const struct textmap *map, GError **err)
{
	struct btf *btf = btfload_kernel(kernel, err);

	if (!btf)
		return NULL;
	struct resolver *resolver = g_new(struct resolver, 1);
	*resolver = (struct resolver){ btf, types_new(btf, NULL, NULL),
				       locator_new(kernel, modules, map),
				       g_hash_table_new_full(NULL, NULL, NULL, module_types_free) };
	return resolver;
}

void resolver_free(struct resolver *resolver)
{
	if (!resolver)
		return;
	g_hash_table_unref(resolver->modules);
	locator_free(resolver->locator);
	types_free(resolver->types);
	g_free(resolver);
}

static const struct types *types_of(struct resolver *resolver, const struct module *module,
				    GError **err)
{
	if (!module)
		return resolver->types;

	struct module_types *known = g_hash_table_lookup(resolver->modules, module);
	if (!known) {
		struct btf *base = NULL;

		known = g_new0(struct module_types, 1);
		struct btf *btf = btfload_module(module, resolver->btf, &base, &known->error);
		known->types = btf ? types_new(btf, base, resolver->types) : NULL;
		g_hash_table_insert(resolver->modules, (void *)module, known);
	}
	if (known->error)
		g_propagate_error(err, g_error_copy(known->error));
	return known->types;
}

static bool find_function(struct resolver *resolver, const char *name, struct function *function,
			  GError **err)
{
	struct type prototype;
	bool is_described = types_find(resolver->types, TYPES_FUNCTION, name, &prototype);
	const struct module *module;
	const struct types *types;

	if (!locator_find(resolver->locator, name, is_described, &module, err) ||
	    !(types = types_of(resolver, module, err)))
		return false;
	if (types_find(types, TYPES_FUNCTION, name, &prototype) != TYPES_ONE)
		return fail(
			err, FAILURE_INPUT,
			"BTF does not give the arguments of %s: it is an alias or assembly, or "
			"the compiler changed them; watch a function that it calls, or a caller",
			name);
	*function = (struct function){ name, module ? module->name : NULL, prototype };
	return true;
}

static gboolean is_watch_of(const void *watch, const void *function)
{
	return !strcmp(((const struct watch *)watch)->function, function);
}

/* Adds all of @wish, or nothing. */
static bool grant(struct resolver *resolver, const struct watch_wish *wish, GPtrArray *watches,
		  GError **err)
{
	struct function function;
	unsigned index;

	if (!find_function(resolver, wish->function, &function, err))
		return false;

	bool merges =
		g_ptr_array_find_with_equal_func(watches, wish->function, is_watch_of, &index);
	g_autoptr(Watch) watch = merges ? watch_narrow(watches->pdata[index], UINT64_MAX)
					: watch_new(function.name, function.module);
	for (size_t i = 0; i < wish->expressions->len; i++) {
		const char *text = wish->expressions->pdata[i];

		if (!field_add(watch, &function, text, err)) {
			g_prefix_error(err, "%s:%s: ", wish->function, text);
			return false;
		}
	}
	if (merges)
		g_ptr_array_remove_index(watches, index);
	g_ptr_array_insert(watches, merges ? (int)index : -1, g_steal_pointer(&watch));
	return true;
}

static void free_watch(void *watch)
{
	watch_free(watch);
}

GPtrArray *resolver_resolve(struct resolver *resolver, const struct watch_request *request,
			    GPtrArray *notes, GError **err)
{
	g_autoptr(GPtrArray) watches = g_ptr_array_new_with_free_func(free_watch);
	const GPtrArray *all = watch_request_wishes(request);
	const struct watch_wish *const *wishes = (const struct watch_wish *const *)all->pdata;
	bool set_has_any = false;

	for (size_t i = 0; i < all->len; i++) {
		const char *set = wishes[i]->set;
		bool ends_set = i + 1 == all->len || g_strcmp0(wishes[i + 1]->set, set) != 0;
		g_autoptr(GError) cause = NULL;

		if (grant(resolver, wishes[i], watches, &cause))
			set_has_any = true;
		else if (!set)
			return fail_null(err, FAILURE_INPUT, "%s", cause->message);
		else if (ends_set && !set_has_any)
			return fail_null(err, FAILURE_INPUT,
					 "no watch of the set %s fits this kernel: %s", set,
					 cause->message);
		else
			g_ptr_array_add(notes,
					g_strdup_printf("a watch of the set %s is left out: %s",
							set, cause->message));
		set_has_any &= !ends_set;
	}
	return g_steal_pointer(&watches);
}

struct watch *resolver_suggest(struct resolver *resolver, const char *function, const char *module)
{
	struct function found;

	if (!find_function(resolver, function, &found, NULL) ||
	    g_strcmp0(found.module, module) != 0)
		return NULL;
	return suggest_fields(&found);
}
