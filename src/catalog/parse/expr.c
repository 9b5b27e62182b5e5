#include "catalog/parse/expr.h"

#include "base/text/nearest.h"
#include "catalog/core/limits.h"

#include <string.h>

static unsigned mix(unsigned hash, uint64_t value)
{
	return (hash ^ value) * 0x9e3779b97f4a7c15 >> 32;
}

const struct expr *expr_new(struct compiler *c, const struct expr *shape)
{
	struct expr expr = { .atom_count = shape->atom_count,
			     .arg_count = shape->arg_count,
			     .height = 1 };
	uint64_t weight = shape->atom_count;

	for (unsigned i = 0; i < shape->atom_count; i++) {
		const struct token *atom = &shape->atoms[i];

		expr.hash = mix(expr.hash, atom->symbol ? atom->symbol->hash : atom->number);
	}
	for (unsigned i = 0; i < shape->arg_count; i++) {
		expr.hash = mix(expr.hash + 1, shape->args[i]->hash);
		expr.height = MAX(expr.height, shape->args[i]->height + 1);
		weight += shape->args[i]->weight;
	}
	if (weight > MAX_EXPR_WEIGHT || expr.height > MAX_NESTING)
		return refuse_null(c, expr_position(shape),
				   "this type grows past the limit of %u words or %u levels; "
				   "look for a template that expands to itself",
				   MAX_EXPR_WEIGHT, MAX_NESTING);
	if (!compiler_spend(c, expr_position(shape), 1))
		return NULL;
	expr.weight = weight;
	expr.atoms = arena_copy(&c->scratch, shape->atoms, expr.atom_count * sizeof(*expr.atoms));
	if (expr.arg_count)
		expr.args = arena_copy(&c->scratch, shape->args, expr.arg_count * sizeof(void *));
	return arena_copy(&c->scratch, &expr, sizeof(expr));
}

static bool parse_atom(struct lexer *lexer, struct token *atom)
{
	*atom = lexer->token;
	if (atom->kind == '-' || atom->kind == TOKEN_NUMBER) {
		atom->kind = TOKEN_NUMBER;
		return lexer_integer(lexer, &atom->number);
	}
	return lexer_accept(lexer, TOKEN_STRING) ||
	       lexer_expect(lexer, TOKEN_NAME, "a type or a value");
}

static bool parse_args(struct lexer *lexer, struct expr_list *args)
{
	if (!compiler_descend(lexer->compiler, lexer->token.position))
		return false;
	lexer_next(lexer);

	bool ok = expr_parse_list(lexer, args) && lexer_expect(lexer, ']', "\",\" or \"]\"");
	compiler_ascend(lexer->compiler);
	return ok;
}

const struct expr *expr_parse(struct lexer *lexer)
{
	struct token atoms[MAX_ATOMS];
	struct expr shape = { .atoms = atoms };
	struct expr_list args = { 0 };

	/* A range of pages may be written vma[2-4]. */
	do {
		if (shape.atom_count == MAX_ATOMS)
			return refuse_null(lexer->compiler, lexer->token.position,
					   "a path has at most %u parts", MAX_ATOMS);
		if (!parse_atom(lexer, &atoms[shape.atom_count++]))
			return NULL;
	} while (lexer_accept(lexer, ':') ||
		 (atoms[0].kind == TOKEN_NUMBER && lexer_accept(lexer, '-')));
	if (lexer->token.kind == '[' && !parse_args(lexer, &args))
		return NULL;
	shape.args = args.items;
	shape.arg_count = args.count;
	return expr_new(lexer->compiler, &shape);
}

bool expr_parse_list(struct lexer *lexer, struct expr_list *list)
{
	g_autoptr(GPtrArray) items = g_ptr_array_new();

	do {
		const struct expr *item = expr_parse(lexer);

		if (!item)
			return false;
		g_ptr_array_add(items, (void *)item);
	} while (lexer_accept(lexer, ','));
	list->items =
		arena_copy(&lexer->compiler->scratch, items->pdata, items->len * sizeof(void *));
	list->count = items->len;
	return true;
}

unsigned expr_hash(const void *expr)
{
	return ((const struct expr *)expr)->hash;
}

gboolean expr_equal(const void *left, const void *right)
{
	const struct expr *a = left, *b = right;

	if (a == b)
		return true;
	if (a->hash != b->hash || a->atom_count != b->atom_count || a->arg_count != b->arg_count)
		return false;
	for (unsigned i = 0; i < a->atom_count; i++) {
		const struct token *x = &a->atoms[i], *y = &b->atoms[i];

		if (x->kind != y->kind || x->symbol != y->symbol || x->number != y->number)
			return false;
	}
	for (unsigned i = 0; i < a->arg_count; i++)
		if (!expr_equal(a->args[i], b->args[i]))
			return false;
	return true;
}

const struct token *expr_single(const struct expr *expr, int kind)
{
	return expr->weight == 1 && expr->atoms[0].kind == kind ? &expr->atoms[0] : NULL;
}

bool expr_is(const struct expr *expr, const char *name)
{
	return expr_single(expr, TOKEN_NAME) && !strcmp(expr->atoms[0].symbol->text, name);
}

int expr_choose(struct compiler *c, const struct expr *expr, const char *what,
		const char *const *names)
{
	const struct symbol *head = expr_head(expr);

	for (int i = 0; head && names[i]; i++)
		if (!strcmp(head->text, names[i]))
			return i;

	g_autofree char *all = g_strjoinv(", ", (char **)names);
	if (!head) {
		compiler_fail(c, expr_position(expr), "expected a %s: one of %s", what, all);
		return -1;
	}

	struct nearest nearest = { .typed = head->text };
	for (int i = 0; names[i]; i++)
		nearest_offer(&nearest, names[i]);

	g_autofree char *hint =
		nearest.best ? nearest_hint(&nearest) : g_strconcat("; use one of ", all, NULL);
	compiler_fail(c, expr_position(expr), "unknown %s \"%s\"%s", what, head->text, hint);
	return -1;
}

bool expr_check_form(struct compiler *c, const struct expr *expr, unsigned min, unsigned max,
		     const char *form)
{
	if (expr->atom_count == 1 && expr->arg_count >= min && expr->arg_count <= max)
		return true;
	return refuse(c, expr_position(expr), "wrong arguments; write %s", form);
}

int expr_choose_word(struct compiler *c, const struct expr *expr, const char *what,
		     const char *const *names)
{
	int index = expr_choose(c, expr, what, names);

	return index >= 0 && expr_check_form(c, expr, 0, 0, names[index]) ? index : -1;
}
