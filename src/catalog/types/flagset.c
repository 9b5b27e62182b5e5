#include "catalog/types/flagset.h"

#include "catalog/parse/constant.h"

/* A list without repeats. */
struct collection {
	GHashTable *seen;
	GArray *numbers;
	GPtrArray *strings;
};

/* g_direct_hash() would drop the upper half, where 64-bit flags differ. */
static unsigned hash_bits(const void *key)
{
	return GPOINTER_TO_SIZE(key) * 0x9e3779b97f4a7c15 >> 32;
}

static void add_number(struct collection *all, uint64_t number)
{
	if (g_hash_table_add(all->seen, GSIZE_TO_POINTER(number)))
		g_array_append_val(all->numbers, number);
}

static void add_string(struct collection *all, const struct symbol *string)
{
	if (g_hash_table_add(all->seen, (void *)string))
		g_ptr_array_add(all->strings, (void *)string);
}

static bool add_set(struct compiler *c, struct collection *all, const struct token *name)
{
	const struct flagset *set = flagset_compile(c, name->symbol->flags, name->position);

	/* A step through a hash table costs about ten of the usual ones. */
	if (!set ||
	    !compiler_spend(c, name->position, 10 * (set->number_count + set->string_count)))
		return false;
	for (size_t i = 0; i < set->number_count; i++)
		add_number(all, set->numbers[i]);
	for (size_t i = 0; i < set->string_count; i++)
		add_string(all, set->strings[i]);
	return true;
}

static bool add_item(struct compiler *c, struct collection *all, const struct expr *item)
{
	const struct token *name = expr_single(item, TOKEN_NAME);
	uint64_t number;

	if (name && name->symbol->flags)
		return add_set(c, all, name);
	if (expr_single(item, TOKEN_STRING))
		add_string(all, item->atoms[0].symbol);
	else if (constant_of_expr(c, item, &number))
		add_number(all, number);
	return !c->error;
}

static const void *flatten(struct compiler *c, const struct decl *decl)
{
	g_autoptr(GHashTable) seen = g_hash_table_new(hash_bits, NULL);
	g_autoptr(GArray) numbers = g_array_new(false, false, sizeof(uint64_t));
	g_autoptr(GPtrArray) strings = g_ptr_array_new();
	struct collection all = { seen, numbers, strings };

	for (size_t i = 0; i < decl->values.count; i++) {
		if (!add_item(c, &all, decl->values.items[i]))
			return NULL;
		if (numbers->len && strings->len)
			return refuse_null(c, expr_position(decl->values.items[i]),
					   "\"%s\" mixes numbers and strings; split it in two",
					   decl->name->text);
	}

	struct flagset set = {
		.numbers = arena_copy(c->output, numbers->data, numbers->len * sizeof(uint64_t)),
		.number_count = numbers->len,
		.strings = arena_copy(&c->scratch, strings->pdata, strings->len * sizeof(void *)),
		.string_count = strings->len,
	};
	return arena_copy(&c->scratch, &set, sizeof(set));
}

const struct flagset *flagset_compile(struct compiler *c, struct decl *decl, struct position use)
{
	return decl_compile_once(c, decl, use, flatten);
}

static bool is_flagset(const struct symbol *symbol)
{
	return symbol->flags;
}

const struct flagset *flagset_find(struct compiler *c, const struct expr *expr, bool strings)
{
	const struct token *name = expr_single(expr, TOKEN_NAME);

	if (!name)
		return refuse_null(c, expr_position(expr), "expected %sthe name of a flag set",
				   strings ? "a string or " : "");

	const char *text = name->symbol->text;
	if (!name->symbol->flags) {
		g_autofree char *hint = compiler_hint(c, text, is_flagset);

		return refuse_null(c, name->position, "unknown flag set \"%s\"%s", text,
				   *hint ? hint : "; declare it as \"NAME = VALUE, VALUE\"");
	}

	const struct flagset *set = flagset_compile(c, name->symbol->flags, name->position);
	if (set && strings != (set->string_count > 0))
		return refuse_null(c, name->position, "\"%s\" holds %s; use it with %s[]", text,
				   strings ? "numbers" : "strings", strings ? "flags" : "string");
	return set;
}
