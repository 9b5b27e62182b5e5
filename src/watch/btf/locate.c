#include "watch/btf/locate.h"

#include "base/failure.h"
#include "base/text/nearest.h"

#include <string.h>

#define MAX_MODULE_WORDS 3 /* as in nf_conntrack_ftp */

struct locator {
	const struct kernel *kernel;
	const GPtrArray *modules;
	const struct textmap *map;
	GHashTable *places; /* by name */
	struct place *storage;
};

struct place {
	const struct module *module;
	unsigned count;
};

static bool is_from_user(const struct module *module)
{
	return module && module->from_user;
}

struct locator *locator_new(const struct kernel *kernel, const GPtrArray *modules,
			    const struct textmap *map)
{
	struct locator *locator = g_new(struct locator, 1);
	size_t count = textmap_function_count(map);

	*locator =
		(struct locator){ kernel, modules, map, g_hash_table_new(g_str_hash, g_str_equal),
				  g_new0(struct place, count) };
	for (size_t i = 0; i < count; i++) {
		struct textmap_function function = textmap_function_by_index(map, i);
		const struct module *module = module_find(modules, function.module);
		struct place *place = g_hash_table_lookup(locator->places, function.name);

		if (!place || is_from_user(module) > is_from_user(place->module)) {
			locator->storage[i] = (struct place){ module, 1 };
			g_hash_table_insert(locator->places, (char *)function.name,
					    &locator->storage[i]);
		} else if (is_from_user(module) == is_from_user(place->module)) {
			place->count++;
		}
	}
	return locator;
}

void locator_free(struct locator *locator)
{
	if (!locator)
		return;
	g_hash_table_unref(locator->places);
	g_free(locator->storage);
	g_free(locator);
}

static bool defines(const struct module *module, const char *name)
{
	struct object_section section;
	struct object_symbol symbol;

	for (size_t i = 0; object_symbol(module->object, i, &symbol); i++)
		if (!strcmp(symbol.name, name) &&
		    object_section(module->object, symbol.section, &section) && section.is_code)
			return true;
	return false;
}

/* To unpack every module would take a minute, so this tries those that @name starts with. */
static char *find_unloaded(const struct locator *locator, const char *name)
{
	const char *start = name + strspn(name, "_"), *end = start;

	for (size_t words = 0; words < MAX_MODULE_WORDS && (end = strchr(end, '_')); words++) {
		g_autofree char *guess = g_strndup(start, end++ - start);
		g_autoptr(GPtrArray) modules =
			module_resolve(locator->kernel, (const char *[]){ guess, NULL }, NULL);

		for (size_t i = 0; modules && i < modules->len; i++) {
			const struct module *module = modules->pdata[i];

			if (!module_find(locator->modules, module->name) && defines(module, name))
				return g_strdup(module->name);
		}
	}
	return NULL;
}

static bool explain_absence(const struct locator *locator, const char *name, bool is_described,
			    GError **err)
{
	g_autofree char *clone = g_strconcat(name, ".", NULL);
	struct nearest nearest = { .typed = name };

	for (size_t i = 0; i < textmap_function_count(locator->map); i++) {
		const char *each = textmap_function_by_index(locator->map, i).name;

		if (g_str_has_prefix(each, clone))
			return fail(
				err, FAILURE_INPUT,
				"the compiler turned %s into %s, whose arguments may differ; "
				"watch a caller, or mark it __attribute__((noipa)) and build again",
				name, each);
		if (!strchr(each, '.'))
			nearest_offer(&nearest, each);
	}
	for (size_t i = 0; i < locator->modules->len; i++)
		is_described |= defines(locator->modules->pdata[i], name);
	if (is_described)
		return fail(err, FAILURE_INPUT,
			    "%s has no code to probe: it runs only at start-up, or was inlined; "
			    "watch another function, such as a caller",
			    name);

	g_autofree char *module = find_unloaded(locator, name);
	if (module)
		return fail(err, FAILURE_INPUT,
			    "%s is in a module that is not loaded; add --module %s", name, module);
	g_autofree char *hint = nearest_hint(&nearest);
	return fail(err, FAILURE_INPUT,
		    "no function \"%s\" (if it was inlined, watch a caller, or mark it noinline"
		    "; if it is in a module, add --module)%s",
		    name, hint);
}

bool locator_find(const struct locator *locator, const char *name, bool is_described,
		  const struct module **module, GError **err)
{
	const struct place *place = g_hash_table_lookup(locator->places, name);

	if (!place)
		return err && explain_absence(locator, name, is_described, err);
	if (place->count > 1)
		return fail(err, FAILURE_INPUT,
			    "%u functions are called %s, and a probe cannot tell them apart; watch "
			    "a caller, or rename the one that you mean",
			    place->count, name);
	*module = place->module;
	return true;
}
