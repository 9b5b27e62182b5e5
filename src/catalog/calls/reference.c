#include "catalog/calls/reference.h"

#include "base/nearest.h"

#include <string.h>

const char *const *reference_add(struct compiler *c, struct holder *holder, const struct expr *path,
				 bool needs_field)
{
	const char **names = arena_new(c->output, const char *, path->atom_count + 1);
	struct reference reference = { holder, path, needs_field };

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
	if (holder->decl->kind != DECL_ALIAS)
		g_array_append_val(c->references, reference);
	return names;
}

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

/* Follows the path from part @index on, starting among the fields of @type. */
static bool descend(struct compiler *c, const struct reference *reference, unsigned index,
		    const struct type *type)
{
	const struct expr *path = reference->path;

	if (index == path->atom_count && reference->needs_field)
		return refuse(c, expr_position(path), "offsetof needs a field, not a whole struct");
	for (; index < path->atom_count; index++) {
		const char *name = name_at(reference, index);

		while (type->kind == TYPE_PTR)
			type = type->ptr.to;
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
	}
	return true;
}

/* A holder on the way from a reference up to the calls that use it. */
struct stop {
	struct holder *holder;
	/* For a path from "parent", the holders passed. Else 1 once a struct has been passed. */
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

static bool report_lost(struct compiler *c, const struct reference *reference,
			const struct holder *call)
{
	const char *name = name_at(reference, 0);
	g_autofree char *hint = hint_for(&reference->holder->type, name,
					 "; name a field beside it, or a struct around it");

	return refuse(c, expr_position(reference->path), "\"%s\" names nothing in the call %s%s",
		      name, call->type.name, hint);
}

/* How many parts of the path it takes to name the holder of @stop; -1 if it starts elsewhere. */
static int parts_for(struct compiler *c, const struct reference *reference, struct stop stop)
{
	bool is_call = stop.holder->decl->kind == DECL_CALL;
	unsigned parents = count_parents(reference);
	const char *first = name_at(reference, 0);

	if (parents)
		return !is_call && stop.level + 1 == parents ? (int)parents : -1;
	if (!stop.level && find_field(c, &stop.holder->type, first))
		return 0;
	return (is_call ? !strcmp(first, "syscall") : stop.holder->type.name == first) ? 1 : -1;
}

static void add_users(struct compiler *c, const struct reference *reference, struct stop stop,
		      GArray *stops)
{
	struct stop next = { .level = stop.level + 1 };

	/* An option of a union has the union's siblings for its own. */
	if (!count_parents(reference))
		next.level = stop.level || stop.holder->type.kind != TYPE_UNION;
	for (struct holder_link *user = stop.holder->users; user; user = user->next) {
		next.holder = user->holder;
		c->steps++;
		if (!next.holder->aside && holder_visit(c, next.holder, next.level))
			g_array_append_val(stops, next);
	}
}

/* Every way up must meet the start of the path before it ends in a call. */
static bool climb(struct compiler *c, const struct reference *reference, GArray *stops)
{
	struct stop stop = { reference->holder, 0 };

	c->walks++;
	g_array_set_size(stops, 0);
	g_array_append_val(stops, stop);
	for (unsigned i = 0; i < stops->len; i++) {
		stop = g_array_index(stops, struct stop, i);

		int parts = parts_for(c, reference, stop);
		bool ok = true;

		if (parts >= 0)
			ok = descend(c, reference, parts, &stop.holder->type);
		else if (stop.holder->decl->kind == DECL_CALL)
			ok = report_lost(c, reference, stop.holder);
		else
			add_users(c, reference, stop, stops);
		if (!ok && !holder_recover(c, stop.holder))
			return false;
		if (!compiler_spend(c, expr_position(reference->path), 1))
			return false;
	}
	return true;
}

bool references_check(struct compiler *c)
{
	g_autoptr(GArray) stops = g_array_new(false, false, sizeof(struct stop));

	for (unsigned i = 0; i < c->references->len; i++) {
		const struct reference *next = &g_array_index(c->references, struct reference, i);

		if (!next->holder->aside && !climb(c, next, stops))
			return false;
	}
	return true;
}
