#include "catalog/parse/constant.h"

#include "catalog/parse/cexpr.h"

#include <inttypes.h>

struct constant {
	bool known;  /* @value holds */
	bool absent; /* some .const file says ??? */
	uint64_t value;
	struct position position; /* of @value */
	bool by_arch;             /* its line tells architectures apart */

	struct token body, rival; /* of its `define`, and of a second one that differs */
	enum progress progress;
};

static struct constant *constant_of(struct compiler *c, struct symbol *name)
{
	if (!name->constant)
		name->constant = arena_new(&c->scratch, struct constant, 1);
	return name->constant;
}

bool constant_set(struct compiler *c, const struct token *name, const uint64_t *value, bool by_arch)
{
	struct constant *constant = constant_of(c, name->symbol);

	if (!value) {
		constant->absent = true;
		return true;
	}

	bool has_peer = constant->known &&
			constant->position.source->builtin == name->position.source->builtin;
	/* A line with one value for all may have been worked out on one architecture alone. */
	if (has_peer && constant->by_arch && !by_arch)
		return true;
	if (has_peer && constant->by_arch == by_arch && constant->value != *value)
		return refuse(c, name->position,
			      "%s is %" PRIu64 " here but %" PRIu64 " at " POSITION_FORMAT
			      "; make both files from the same headers",
			      name->symbol->text, *value, constant->value,
			      POSITION_ARGS(constant->position));
	constant->known = true;
	constant->by_arch = by_arch;
	constant->value = *value;
	constant->position = name->position;
	return true;
}

void constant_define(struct compiler *c, struct symbol *name, const struct token *body)
{
	struct constant *constant = constant_of(c, name);

	if (!constant->body.symbol ||
	    constant->body.position.source->builtin != body->position.source->builtin) {
		constant->body = *body;
		constant->rival.symbol = NULL;
	} else if (constant->body.symbol != body->symbol) {
		constant->rival = *body;
	}
}

/* A .const file outranks a `define`, except that a user's file outranks a built-in one. */
static bool needs_evaluation(const struct constant *constant)
{
	if (!constant->body.symbol || constant->progress == PROGRESS_DONE)
		return false;
	if (!constant->known)
		return !constant->absent;
	return constant->position.source->builtin && !constant->body.position.source->builtin;
}

static bool evaluate(struct compiler *c, struct symbol *name, struct position use)
{
	struct constant *constant = name->constant;

	if (constant->rival.symbol)
		return refuse(c, constant->rival.position,
			      "%s has another definition at " POSITION_FORMAT
			      "; rename or remove one of them",
			      name->text, POSITION_ARGS(constant->body.position));
	if (constant->progress == PROGRESS_STARTED)
		return refuse(c, use, "%s is defined in terms of itself; break the cycle",
			      name->text);
	if (!compiler_descend(c, use))
		return false;
	constant->progress = PROGRESS_STARTED;
	constant->known = cexpr_evaluate(c, &constant->body, &constant->value);
	constant->progress = c->error ? PROGRESS_NONE : PROGRESS_DONE;
	compiler_ascend(c);
	return constant->known;
}

static bool is_constant(const struct symbol *symbol)
{
	return symbol->constant;
}

bool constant_lookup(struct compiler *c, struct symbol *name, struct position use, uint64_t *value)
{
	if (!name->constant) {
		/* Nobody extracts our constants for the files of another architecture. */
		if (use.source->foreign)
			return false;

		g_autofree char *hint = compiler_hint(c, name->text, is_constant);
		return refuse(c, use,
			      "unknown constant \"%s\"%s To supply it, add \"define %s VALUE\", or "
			      "include its header and run trapline-update-consts %s",
			      name->text, *hint ? hint : ".", name->text, use.source->name);
	}
	if (needs_evaluation(name->constant) && !evaluate(c, name, use))
		return false;
	*value = name->constant->value;
	return name->constant->known;
}

bool constant_of_atom(struct compiler *c, const struct token *atom, uint64_t *value)
{
	if (atom->kind == TOKEN_STRING)
		return refuse(c, atom->position, "expected a number or a constant, found a string");
	if (atom->kind == TOKEN_NAME)
		return constant_lookup(c, atom->symbol, atom->position, value);
	*value = atom->number;
	return true;
}

bool constant_of_expr(struct compiler *c, const struct expr *expr, uint64_t *value)
{
	if (expr->weight != 1)
		return refuse(c, expr_position(expr), "expected one number or constant");
	return constant_of_atom(c, &expr->atoms[0], value);
}

void constant_export(struct compiler *c, GHashTable *table)
{
	GHashTableIter each;
	struct symbol *symbol;

	g_hash_table_iter_init(&each, c->symbols.table);
	while (g_hash_table_iter_next(&each, (void **)&symbol, NULL))
		if (symbol->constant && symbol->constant->known)
			g_hash_table_insert(table, (char *)symbol->text,
					    GSIZE_TO_POINTER(symbol->constant->value));
}

bool constant_range(struct compiler *c, const struct expr *expr, uint64_t *min, uint64_t *max)
{
	if (expr->arg_count || expr->atom_count > 2)
		return refuse(c, expr_position(expr), "expected a number, or a range such as 1:10");
	return constant_of_atom(c, &expr->atoms[0], min) &&
	       constant_of_atom(c, &expr->atoms[expr->atom_count - 1], max);
}
