#include "catalog/types/typing.h"

#include "catalog/types/builtin.h"
#include "catalog/types/record.h"
#include "catalog/types/resource.h"
#include "catalog/types/template.h"

static bool is_type(const struct symbol *symbol)
{
	return symbol->builtin || symbol->type;
}

static void report_unknown(struct compiler *c, const struct expr *expr)
{
	const struct symbol *name = expr_head(expr);

	if (!name) {
		compiler_fail(
			c, expr_position(expr), "expected a type; for a fixed value, write %s",
			expr->atoms[0].kind == TOKEN_STRING ? "string[\"text\"]" : "const[VALUE]");
	} else if (name->flags || name->constant) {
		compiler_fail(c, expr_position(expr), "\"%s\" is not a type; write %s[%s]",
			      name->text, name->flags ? "flags" : "const", name->text);
	} else {
		g_autofree char *hint = compiler_hint(c, name->text, is_type);

		compiler_fail(c, expr_position(expr), "unknown type \"%s\"%s", name->text,
			      *hint ? hint : "; declare it, or load the file that does");
	}
}

static struct type *compile_declared(struct compiler *c, struct site site, const struct expr *expr,
				     bool *optional)
{
	struct decl *decl = expr_head(expr)->type;

	if (!template_check_use(c, decl, expr, optional))
		return NULL;
	if (expr->atom_count > 1)
		return refuse_null(c, expr->atoms[1].position, "only an integer can be a bitfield");
	if (decl->kind == DECL_RESOURCE)
		return resource_new_type(c, decl, expr_position(expr));
	if (*optional)
		return refuse_null(c, expr_position(expr),
				   "\"%s\" cannot be opt; put opt on the pointer to it",
				   decl->name->text);
	return record_instantiate(c, site.composite, decl, expr);
}

struct type *typing_compile(struct compiler *c, struct site site, const struct expr *expr)
{
	struct position position = expr_position(expr);
	bool optional = false;

	expr = template_expand_aliases(c, expr, &optional);
	if (!expr || !compiler_spend(c, position, expr->weight))
		return NULL;

	const struct symbol *name = expr_head(expr);
	if (!name || !is_type(name)) {
		report_unknown(c, expr);
		return NULL;
	}
	if (!compiler_descend(c, position))
		return NULL;

	struct type *type = name->builtin ? builtin_compile(c, site, expr)
					  : compile_declared(c, site, expr, &optional);
	compiler_ascend(c);
	if (type && optional)
		type->optional = true;
	return type;
}

const char *const *typing_refer(struct compiler *c, struct reference reference)
{
	const struct expr *path = reference.path;
	const char **names = arena_new(c->output, const char *, path->atom_count + 1);

	for (unsigned i = 0; i < path->atom_count; i++) {
		if (path->atoms[i].kind != TOKEN_NAME || path->arg_count)
			return refuse_null(c, path->atoms[i].position,
					   "expected the name of a field, or a path such as a:b");
		names[i] = path->atoms[i].symbol->text;
	}
	if (expr_is(path, "syscall"))
		return refuse_null(c, expr_position(path),
				   "a call has no size; write syscall:ARGUMENT");
	/* An alias has fields around it only where it is used. */
	if (reference.composite->decl->kind != DECL_ALIAS)
		g_array_append_val(c->references, reference);
	return names;
}

static bool may_hold_record(const struct expr *expr)
{
	const struct symbol *name = expr_head(expr);

	if (name && name->type && name->type->kind != DECL_RESOURCE)
		return true;
	for (unsigned i = 0; i < expr->arg_count; i++)
		if (may_hold_record(expr->args[i]))
			return true;
	return false;
}

bool typing_point(struct compiler *c, struct composite *composite, struct type *pointer,
		  const struct expr *target)
{
	if (may_hold_record(target)) {
		struct pointee pointee = { pointer, target, composite, c->depth };

		g_array_append_val(c->pointees, pointee);
		return true;
	}
	pointer->ptr.to = typing_compile(c, (struct site){ .composite = composite }, target);
	return pointer->ptr.to;
}

bool typing_finish(struct compiler *c)
{
	for (unsigned i = 0; i < c->pointees->len; i++) {
		struct pointee pointee = g_array_index(c->pointees, struct pointee, i);
		struct site site = { .composite = pointee.composite };

		/* The depth goes on from the pointer's, or `type a ptr[in, a]` would never end. */
		c->depth = pointee.depth;
		pointee.pointer->ptr.to = typing_compile(c, site, pointee.expr);
		c->depth = 0;
		if (!pointee.pointer->ptr.to && !composite_recover(c, pointee.composite))
			return false;
	}
	g_array_set_size(c->pointees, 0);
	return true;
}
