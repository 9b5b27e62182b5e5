#include "focus/names.h"

#include "base/failure.h"
#include "base/text/nearest.h"

#include <fnmatch.h>
#include <string.h>

/* A stack trace says f.cold or f.isra.0, and people say f. */
static bool matches(const char *glob, const char *symbol)
{
	const char *suffix = strchr(symbol, '.');
	g_autofree char *plain = suffix ? g_strndup(symbol, suffix - symbol) : NULL;

	return !fnmatch(glob, symbol, 0) || (plain && !fnmatch(glob, plain, 0));
}

static bool choose_symbols(struct code *code, const char *glob, unsigned weight)
{
	bool found = false;

	for (size_t i = 0; i < textmap_function_count(code->map); i++) {
		struct textmap_function symbol = textmap_function_by_index(code->map, i);
		struct code_function *function =
			matches(glob, symbol.name) ? code_at(code, symbol.location) : NULL;

		if (function)
			code_choose(function, NULL, weight);
		found |= function != NULL;
	}
	return found;
}

/* For a name that the text map lacks. */
static bool is_init_code(const struct code *code, const char *glob)
{
	struct object_section section;
	struct object_symbol symbol;

	for (size_t i = 0; i < code->binary_count; i++) {
		const struct object *object = code->binaries[i].object;

		for (size_t j = 0; object && object_symbol(object, j, &symbol); j++)
			if (symbol.size && matches(glob, symbol.name) &&
			    object_section(object, symbol.section, &section) && section.is_code)
				return true;
	}
	return false;
}

/* @inlined is set if there is a copy, even in init code. */
static bool choose_holders(struct code *code, const char *glob, unsigned weight, bool *inlined)
{
	g_autoptr(GHashTable) holders = g_hash_table_new(NULL, NULL);
	const char *first = NULL;

	for (size_t i = 0; i < code->binary_count; i++) {
		struct code_binary *binary = &code->binaries[i];
		g_autoptr(GArray) copies = code_debuginfo(binary)
						   ? debuginfo_inlined_copies(binary->info, glob)
						   : NULL;

		for (size_t j = 0; copies && j < copies->len; j++) {
			struct code_function *holder =
				code_at_address(code, binary, g_array_index(copies, uint64_t, j));

			*inlined = true;
			if (!holder)
				continue;
			code_choose(holder, binary, weight);
			g_hash_table_add(holders, (char *)holder->name);
			first = first ?: holder->name;
		}
	}
	if (g_hash_table_size(holders) == 1)
		code_note(code, "%s was inlined, so the focus is on %s, which holds it", glob,
			  first);
	else if (first)
		code_note(code,
			  "%s was inlined, so the focus is on the %u functions that hold it, such "
			  "as %s",
			  glob, g_hash_table_size(holders), first);
	return first;
}

static bool fail_unknown(const struct code *code, const char *glob, GError **err)
{
	g_autofree char *stem = g_strdup(glob);
	size_t length = strlen(stem);
	bool all_have_dwarf = true;

	while (length && stem[length - 1] == '*')
		stem[--length] = '\0';
	struct nearest nearest = { .typed = stem };
	for (size_t i = 0; i < code->function_count; i++)
		nearest_offer(&nearest, code->functions[i].name);
	for (size_t i = 0; i < code->binary_count; i++)
		all_have_dwarf &= code->binaries[i].info != NULL;

	g_autofree char *hint = nearest_hint(&nearest);
	return fail(err, FAILURE_INPUT,
		    "no function %s \"%s\"%s %s; if it is in a module, add that with --module",
		    strpbrk(glob, "*?[") ? "matches" : "is named", glob, *hint ? hint : ".",
		    all_have_dwarf ? "If the config leaves it out, turn it on and rebuild"
				   : "It may have been inlined: name its caller, or build with "
				     "CONFIG_DEBUG_INFO_DWARF5=y, whose DWARF shows where it went");
}

bool names_choose(struct code *code, const char *glob, unsigned weight, GError **err)
{
	bool inlined = false;

	if (choose_symbols(code, glob, weight) || choose_holders(code, glob, weight, &inlined))
		return true;
	if (inlined || is_init_code(code, glob))
		return fail(err, FAILURE_INPUT,
			    "%s is init or exit code, which no program can run; choose code that "
			    "system calls reach",
			    glob);
	return fail_unknown(code, glob, err);
}
