#include "prog/core/target.h"

#include "prog/core/any.h"
#include "prog/core/arg.h"

#include <string.h>

static bool is_record(const struct arg *arg)
{
	return arg->type->kind == TYPE_STRUCT ||
	       (arg->type->kind == TYPE_UNION && !arg->type->record.is_field);
}

/* The struct or union around @place, or NULL if there is only the call. */
static const struct place *enclosing(const struct place *place)
{
	do
		place = place->up;
	while (place && !is_record(place->arg));
	return place;
}

static struct target target_at(const struct place *place)
{
	struct target target = { .arg = place->arg, .offset = place->offset };

	if (place->up && place->up->arg->type->kind == TYPE_STRUCT)
		target.field_offset = place->offset - place->up->offset;
	return target;
}

bool target_is_raw(struct target target)
{
	return target.inside_raw || (target.arg && arg_is_any(target.arg));
}

struct target target_follow(struct target target)
{
	while (target.arg && (target.arg->type->kind == TYPE_PTR ||
			      type_is_conditional_field(target.arg->type))) {
		if (target.arg->type->kind == TYPE_PTR)
			target.offset = target.arg->value;
		target.arg = target.arg->count ? target.arg->children : NULL;
	}
	return target;
}

struct target target_member(struct target record, const char *name)
{
	const struct arg *arg = record.arg;

	for (size_t i = 0; arg && is_record(arg) && i < arg->count; i++) {
		/* A struct's value is 0, and a union's only child is the option of that index. */
		if (g_strcmp0(arg->type->record.fields[arg->value + i].name, name) == 0) {
			uint64_t offset = arg_field_offset(arg, i);

			return (struct target){ .arg = &arg->children[i],
						.offset = record.offset + offset,
						.field_offset = offset };
		}
	}
	return (struct target){ .inside_raw = target_is_raw(record) };
}

static struct target call_argument(const struct call *call, const char *name)
{
	for (size_t i = 0; i < call->syscall->arg_count; i++) {
		if (strcmp(call->syscall->args[i].name, name) == 0)
			return (struct target){ .arg = &call->args[i] };
	}
	return (struct target){ 0 };
}

/* A sibling, or else an enclosing struct by the name of its type. */
static struct target find_by_name(const struct place *place, const char *name)
{
	const struct place *scope = enclosing(place);

	/* An option's siblings are those of its union. */
	while (scope && scope->arg->type->kind == TYPE_UNION)
		scope = enclosing(scope);

	struct target sibling =
		scope ? target_member(target_at(scope), name) : call_argument(place->call, name);
	if (sibling.arg)
		return sibling;
	for (scope = enclosing(place); scope; scope = enclosing(scope)) {
		if (strcmp(scope->arg->type->name, name) == 0)
			return target_at(scope);
	}
	return (struct target){ 0 };
}

struct target target_find(const struct place *place, const char *const *path, size_t depth)
{
	const struct call *call = place->call;
	const struct place *scope = place;
	struct target target;
	size_t i = 0;

	for (; scope && i < depth && strcmp(path[i], "parent") == 0; i++)
		scope = enclosing(scope);
	if (!i && strcmp(path[0], "syscall") == 0) {
		scope = NULL;
		i++;
	}
	if (!i)
		target = find_by_name(place, path[i++]);
	else if (scope)
		target = target_at(scope);
	else
		target = call_argument(call, i < depth ? path[i++] : "");

	for (; i < depth; i++)
		target = target_member(target_follow(target), path[i]);
	return target;
}
