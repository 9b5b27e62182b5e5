#include "prog/core/walk.h"

#include "prog/core/arg.h"

void walk_children(const struct place *place, walk_visitor *visit, void *data)
{
	const struct arg *arg = place->arg;
	const struct type *type = arg->type;
	uint64_t start = type->kind == TYPE_PTR ? arg->value : place->offset;
	struct place child = {
		.call = place->call,
		.up = place,
		.offset = start,
		.depth = place->depth + 1,
		.in_memory = place->in_memory || type->kind == TYPE_PTR,
	};

	for (size_t i = 0; i < arg->count; i++) {
		if (type->kind == TYPE_STRUCT && type->record.fields[i].overlay)
			child.offset = start;
		else if (i)
			child.offset += arg_size(child.arg);
		child.arg = &arg->children[i];
		if (visit(&child, data) && child.arg->count)
			walk_children(&child, visit, data);
	}
}

void walk_call(const struct call *call, walk_visitor *visit, void *data)
{
	for (size_t i = 0; i < call->syscall->arg_count; i++) {
		struct place place = { .arg = &call->args[i], .call = call };

		if (visit(&place, data) && place.arg->count)
			walk_children(&place, visit, data);
	}
}

void walk_prog(const struct prog *prog, walk_visitor *visit, void *data)
{
	for (size_t i = 0; i < prog->length; i++)
		walk_call(prog->calls[i], visit, data);
}
