#include "catalog/check/reference.h"

#include "base/text/nearest.h"
#include "catalog/types/typing.h"

#include <string.h>

static const char *name_at(const struct reference *reference, unsigned index)
{
	return reference->path->atoms[index].symbol->text;
}

/* The options of a union are never there side by side, so no path can name one. */
static const struct field *find_field(struct compiler *c, const struct type *type, const char *name)
{
	if (type->kind != TYPE_STRUCT)
		return NULL;
	c->steps += type->record.count;
	for (size_t i = 0; i < type->record.count; i++)
		if (type->record.fields[i].name == name)
			return &type->record.fields[i];
	return NULL;
}

static char *hint_for(const struct type *type, const char *name, const char *otherwise)
{
	struct nearest nearest = { .typed = name };

	for (size_t i = 0; type->kind == TYPE_STRUCT && i < type->record.count; i++)
		if (*type->record.fields[i].name)
			nearest_offer(&nearest, type->record.fields[i].name);
	return nearest.best ? nearest_hint(&nearest) : g_strdup(otherwise);
}

static bool check_value(struct compiler *c, const struct expr *path, const struct type *type)
{
	type = type_unwrap(type);
	return type->kind == TYPE_INT || type->kind == TYPE_CONST || type->kind == TYPE_FLAGS ||
	       refuse(c, expr_position(path),
		      "a condition cannot test a \"%s\"; name an integer, a const or flags",
		      type->name);
}

/* Follows the path from part @index on, starting among the fields of @type. */
static bool follow_path(struct compiler *c, const struct reference *reference, unsigned index,
			const struct type *type)
{
	const struct expr *path = reference->path;

	if (index == path->atom_count && reference->need == NEED_FIELD)
		return refuse(c, expr_position(path), "offsetof needs a field, not a whole struct");
	for (; index < path->atom_count; index++) {
		const char *name = name_at(reference, index);

		type = type_unwrap(type);
		if (type->kind != TYPE_STRUCT)
			return refuse(c, path->atoms[index].position,
				      "cannot look for \"%s\" in \"%s\"; a path leads only through "
				      "structs and pointers",
				      name, type->name);

		const struct field *field = find_field(c, type, name);
		if (!field) {
			g_autofree char *hint = hint_for(type, name, "; name one that it has");

			return refuse(c, path->atoms[index].position,
				      "\"%s\" has no field \"%s\"%s", type->name, name, hint);
		}
		type = field->type;
		if (reference->need == NEED_VALUE && type_is_conditional_field(type))
			return refuse(c, path->atoms[index].position,
				      "\"%s\" is not always there; a condition cannot depend on it",
				      name);
	}
	return reference->need != NEED_VALUE || check_value(c, path, type);
}

/* A composite on the way from a reference up to the calls that use it. */
struct ancestor {
	struct composite *composite;
	/* For a path from "parent", the composites passed. Else 1 once a struct has been passed. */
	unsigned level;
};

/* How many times the path starts with "parent". */
static unsigned count_parents(const struct reference *reference)
{
	unsigned count = 0;

	while (count < reference->path->atom_count && !strcmp(name_at(reference, count), "parent"))
		count++;
	return count;
}

static bool report_unresolved(struct compiler *c, const struct reference *reference,
			      const struct composite *call)
{
	const char *name = name_at(reference, 0);
	g_autofree char *hint = hint_for(&reference->composite->type, name,
					 "; name a field beside it, or a struct around it");

	return refuse(c, expr_position(reference->path), "\"%s\" names nothing in the call %s%s",
		      name, call->type.name, hint);
}

/* How many parts of the path name @ancestor; -1 if the path starts elsewhere. */
static int parts_for(struct compiler *c, const struct reference *reference,
		     struct ancestor ancestor)
{
	bool is_call = ancestor.composite->decl->kind == DECL_CALL;
	unsigned parents = count_parents(reference);
	const char *first = name_at(reference, 0);

	if (parents)
		return !is_call && ancestor.level + 1 == parents ? (int)parents : -1;
	if (!ancestor.level && find_field(c, &ancestor.composite->type, first))
		return 0;
	return (is_call ? !strcmp(first, "syscall") : ancestor.composite->type.name == first) ? 1
											      : -1;
}

static void add_users(struct compiler *c, const struct reference *reference,
		      struct ancestor ancestor, GArray *ancestors)
{
	struct ancestor next = { .level = ancestor.level + 1 };

	/* An option of a union has the union's siblings for its own. */
	if (!count_parents(reference))
		next.level = ancestor.level || ancestor.composite->type.kind != TYPE_UNION;
	for (struct composite_link *user = ancestor.composite->users; user; user = user->next) {
		next.composite = user->composite;
		c->steps++;
		if (!next.composite->aside && composite_visit(c, next.composite, next.level))
			g_array_append_val(ancestors, next);
	}
}

/* Every way up must meet the start of the path before it ends in a call. */
static bool check_reference(struct compiler *c, const struct reference *reference,
			    GArray *ancestors)
{
	struct ancestor ancestor = { reference->composite, 0 };

	c->walks++;
	g_array_set_size(ancestors, 0);
	g_array_append_val(ancestors, ancestor);
	for (unsigned i = 0; i < ancestors->len; i++) {
		ancestor = g_array_index(ancestors, struct ancestor, i);

		int parts = parts_for(c, reference, ancestor);
		bool ok = true;

		if (parts >= 0)
			ok = follow_path(c, reference, parts, &ancestor.composite->type);
		else if (ancestor.composite->decl->kind == DECL_CALL)
			ok = report_unresolved(c, reference, ancestor.composite);
		else
			add_users(c, reference, ancestor, ancestors);
		if (!ok && !composite_recover(c, ancestor.composite))
			return false;
		if (!compiler_spend(c, expr_position(reference->path), 1))
			return false;
	}
	return true;
}

bool references_check(struct compiler *c)
{
	g_autoptr(GArray) ancestors = g_array_new(false, false, sizeof(struct ancestor));

	for (unsigned i = 0; i < c->references->len; i++) {
		const struct reference *next = &g_array_index(c->references, struct reference, i);

		if (!next->composite->aside && !check_reference(c, next, ancestors))
			return false;
	}
	return true;
}
