#include "watch/btf/naming.h"

#include "base/failure.h"

#include <string.h>

/* BTF spells C's own integers as the compiler did, so they go by the kernel's typedefs. */
static const struct integer_word {
	const char *word;
	unsigned bits;
} integer_words[] = {
	{ "char", 8 }, { "short", 16 }, { "long", 64 },
	{ "int", 0 },  { "signed", 0 }, { "unsigned", 0 },
};

static char *integer_typedef(const char *const *words)
{
	unsigned bits = 32;

	for (const char *const *word = words; *word; word++) {
		size_t i = 0;

		while (strcmp(integer_words[i].word, *word) != 0)
			if (++i == G_N_ELEMENTS(integer_words))
				return NULL;
		if (integer_words[i].bits)
			bits = integer_words[i].bits;
	}
	/* The kernel is built with -funsigned-char. */
	bool is_unsigned = g_strv_contains(words, "unsigned") ||
			   (bits == 8 && !g_strv_contains(words, "signed"));
	return g_strdup_printf("__%c%u", is_unsigned ? 'u' : 's', bits);
}

bool naming_find_type(struct type context, const char *name, struct type *type, GError **err)
{
	static const char *const keywords[] = { "struct", "union", "enum", NULL };
	g_auto(GStrv) words = g_strsplit(name, " ", -1);
	g_autofree char *integer = integer_typedef((const char *const *)words);
	bool is_tag = g_strv_length(words) == 2 && g_strv_contains(keywords, words[0]);
	bool is_enum = is_tag && !strcmp(words[0], "enum");
	enum types_space space = is_tag ? TYPES_TAG : TYPES_PLAIN;
	struct nearest nearest = { .typed = is_tag ? words[1] : integer ? integer : name };

	if (!strcmp(name, "void")) {
		*type = type_follow(context, 0);
		return true;
	}
	enum types_found found = types_find(context.types, space, nearest.typed, type);
	if (found == TYPES_NONE && is_enum)
		found = types_find(context.types, TYPES_ENUMERATOR, nearest.typed, type);
	if (found == TYPES_SEVERAL)
		return fail(err, FAILURE_INPUT,
			    "several different types are called \"%s\"; reach it through a field "
			    "that has the type, or cast to an integer pointer and give an index",
			    name);
	if (found == TYPES_ONE && is_tag && is_enum != btf_is_any_enum(type->btf))
		return fail(err, FAILURE_INPUT, "\"%s\" is %s", nearest.typed,
			    is_enum ? "not an enum" : "an enum");
	if (found == TYPES_ONE)
		return true;
	if (!is_tag && types_find(context.types, TYPES_TAG, name, type) == TYPES_ONE)
		return fail(err, FAILURE_INPUT, "no type \"%s\"; did you mean \"%s %s\"?", name,
			    btf_is_any_enum(type->btf) ? "enum" : "struct", name);

	types_offer(context.types, space, &nearest);
	if (is_enum)
		types_offer(context.types, TYPES_ENUMERATOR, &nearest);
	g_autofree char *hint = nearest_hint(&nearest);
	return fail(err, FAILURE_INPUT, "no %s \"%s\"%s", is_tag ? words[0] : "type", nearest.typed,
		    hint);
}

enum types_found naming_find_constant(struct type context, const char *name, uint64_t *value)
{
	struct type type;
	enum types_found found = types_find(context.types, TYPES_ENUMERATOR, name, &type);
	const char *each = "";

	for (size_t i = 0; found == TYPES_ONE && strcmp(each, name) != 0; i++)
		*value = type_enumerator(type, i, &each);
	return found;
}
