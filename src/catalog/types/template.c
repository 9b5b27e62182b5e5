#include "catalog/types/template.h"

#include "base/text/plural.h"
#include "catalog/core/limits.h"

#include <string.h>

bool template_check_use(struct compiler *c, const struct decl *decl, const struct expr *use,
			bool *optional)
{
	size_t count = decl->parameter_count;

	if (use->arg_count == count + 1 && expr_is(use->args[count], "opt"))
		*optional = true;
	else if (use->arg_count != count)
		return refuse(c, expr_position(use),
			      "\"%s\" takes %zu argument%s, not %u; see " POSITION_FORMAT,
			      decl->name->text, count, plural(count), use->arg_count,
			      POSITION_ARGS(decl->position));
	return true;
}

static const struct expr *argument_for(const struct decl *decl, const struct expr *use,
				       const struct token *atom)
{
	for (size_t i = 0; atom->kind == TOKEN_NAME && i < decl->parameter_count; i++)
		if (decl->parameters[i] == atom->symbol)
			return use->args[i];
	return NULL;
}

static bool append_atoms(struct compiler *c, struct token *atoms, unsigned *count,
			 const struct token *more, unsigned more_count)
{
	if (*count + more_count > MAX_ATOMS)
		return refuse(c, more->position, "a path has at most %u parts", MAX_ATOMS);
	memcpy(atoms + *count, more, more_count * sizeof(*more));
	*count += more_count;
	return true;
}

const struct expr *template_fill(struct compiler *c, const struct decl *decl,
				 const struct expr *use, const struct expr *body)
{
	if (!decl->parameter_count)
		return body;
	if (!compiler_spend(c, expr_position(body), body->atom_count))
		return NULL;
	if (body->weight == 1)
		return argument_for(decl, use, &body->atoms[0]) ?: body;

	g_autofree const struct expr **args = g_new(const struct expr *, body->arg_count);
	struct token atoms[MAX_ATOMS];
	struct expr shape = { .atoms = atoms, .args = args, .arg_count = body->arg_count };
	bool changed = false;

	for (unsigned i = 0; i < body->atom_count; i++) {
		const struct expr *given = argument_for(decl, use, &body->atoms[i]);

		if (given && given->arg_count)
			return refuse_null(c, expr_position(given),
					   "\"%s\" adds to its parameter %s, so pass a plain name "
					   "or number here",
					   decl->name->text, body->atoms[i].symbol->text);
		if (!append_atoms(c, atoms, &shape.atom_count,
				  given ? given->atoms : &body->atoms[i],
				  given ? given->atom_count : 1))
			return NULL;
		changed |= given != NULL;
	}
	for (unsigned i = 0; i < body->arg_count; i++) {
		args[i] = template_fill(c, decl, use, body->args[i]);
		if (!args[i])
			return NULL;
		changed |= args[i] != body->args[i];
	}
	return changed ? expr_new(c, &shape) : body;
}

/* The width in `alias:3` goes to the integer that the alias stands for. */
static const struct expr *carry_width(struct compiler *c, const struct expr *use,
				      const struct expr *meaning)
{
	struct token atoms[MAX_ATOMS];
	struct expr shape = { .atoms = atoms,
			      .args = meaning->args,
			      .arg_count = meaning->arg_count };

	if (!append_atoms(c, atoms, &shape.atom_count, meaning->atoms, meaning->atom_count) ||
	    !append_atoms(c, atoms, &shape.atom_count, use->atoms + 1, use->atom_count - 1))
		return NULL;
	return expr_new(c, &shape);
}

const struct expr *template_expand_aliases(struct compiler *c, const struct expr *expr,
					   bool *optional)
{
	const struct expr *written = expr;

	for (unsigned round = 0; expr; round++) {
		const struct decl *alias = expr_head(expr) ? expr_head(expr)->type : NULL;

		if (!alias || alias->kind != DECL_ALIAS)
			break;
		if (round == MAX_NESTING)
			return refuse_null(
				c, expr_position(written),
				"\"%s\" is still an alias after the limit of %u expansions; "
				"look for one that expands to itself",
				expr_head(written)->text, MAX_NESTING);
		if (!compiler_spend(c, expr_position(expr), 1) ||
		    !template_check_use(c, alias, expr, optional))
			return NULL;

		const struct expr *meaning = template_fill(c, alias, expr, alias->type);
		expr = meaning && expr->atom_count > 1 ? carry_width(c, expr, meaning) : meaning;
	}
	return expr;
}
