/*
 * The one form that types, values and attributes are written in: atom:atom[expr, expr].
 * So int8:4, 0:PATH_MAX, parent:size, "text" and ptr[in, stat] are all expressions.
 */
#pragma once
#include "catalog/parse/lexer.h"

/* Never changed once made, so that templates can share the parts that they leave alone. */
struct expr {
	const struct token *atoms; /* names, numbers and strings; at least one */
	const struct expr *const *args;
	unsigned atom_count, arg_count;
	unsigned hash, weight, height;
};

struct expr_list {
	const struct expr *const *items;
	size_t count;
};

const struct expr *expr_parse(struct lexer *lexer);

/* Parses one or more, with commas between them. */
bool expr_parse_list(struct lexer *lexer, struct expr_list *list);

/* Copies the arrays of @shape. Fails if the result is over the limits. */
const struct expr *expr_new(struct compiler *c, const struct expr *shape);

/* For a GHashTable. Positions make no difference. */
unsigned expr_hash(const void *expr);
gboolean expr_equal(const void *left, const void *right);

static inline struct position expr_position(const struct expr *expr)
{
	return expr->atoms[0].position;
}

/* The name that @expr starts with, or NULL. */
static inline struct symbol *expr_head(const struct expr *expr)
{
	return expr->atoms[0].kind == TOKEN_NAME ? expr->atoms[0].symbol : NULL;
}

/* The only atom of @expr, if it has that @kind and no arguments; else NULL. */
const struct token *expr_single(const struct expr *expr, int kind);

bool expr_is(const struct expr *expr, const char *name);

/*
 * The index in @names, which ends with NULL, of the name that @expr starts with. Otherwise -1,
 * with an error about an unknown @what.
 */
int expr_choose(struct compiler *c, const struct expr *expr, const char *what,
		const char *const *names);

/* Fails unless @expr has no colon and from @min to @max arguments, and then shows its @form. */
bool expr_check_form(struct compiler *c, const struct expr *expr, unsigned min, unsigned max,
		     const char *form);

/* expr_choose() for a name that stands alone. */
int expr_choose_word(struct compiler *c, const struct expr *expr, const char *what,
		     const char *const *names);

/* The text of a name, which needs quotes if it starts with a digit; or NULL. */
static inline const char *expr_label(const struct expr *expr)
{
	const struct token *token =
		expr_single(expr, TOKEN_NAME) ?: expr_single(expr, TOKEN_STRING);

	return token ? token->symbol->text : NULL;
}
