#include "prog/core/walk.h"

#include "prog/core/arg.h"

/* Returns the size of the children, so that no part of the tree is measured twice. */
static uint64_t walk_and_measure(const struct place *place, walk_visitor *visit, void *data)
{
	const struct arg *arg = place->arg;
	const struct type *type = arg->type;
	uint64_t start = type->kind == TYPE_PTR ? arg->value : place->offset, size = 0;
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
		child.arg = &arg->children[i];

		const bool enters = visit(&child, data) && child.arg->count;
		const uint64_t inside = enters ? walk_and_measure(&child, visit, data) : 0;

		if (!child.arg->type->varlen && child.arg->type->kind != TYPE_BUFFER)
			child.offset += child.arg->type->size;
		else
			child.offset += enters ? inside : arg_size(child.arg);
		size = MAX(size, child.offset - start);
	}
	return type->kind == TYPE_STRUCT ? round_up(size, type->align) : size;
}

void walk_children(const struct place *place, walk_visitor *visit, void *data)
{
	walk_and_measure(place, visit, data);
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
