#include "catalog/calls/nesting.h"

#include "catalog/compile/bounds.h"
#include "catalog/types/holder.h"

struct extent {
	unsigned height;
	uint64_t parts; /* saturates just above the limit */
};

static bool measure_holder(struct compiler *c, struct holder *holder);

static bool measure_type(struct compiler *c, const struct holder *within, const struct type *type,
			 struct extent *extent)
{
	struct holder *holder = holder_of(type);

	*extent = (struct extent){ .height = 1, .parts = 1 };
	if (holder) {
		bool ok = measure_holder(c, holder);

		*extent = (struct extent){ holder->height, holder->parts };
		return ok;
	}
	if (type->kind != TYPE_ARRAY && type->kind != TYPE_PTR)
		return true;
	/* What lies behind an opt pointer is measured by itself if it is a struct or union. */
	if (type->kind == TYPE_PTR && type->optional)
		return true;
	if (!compiler_descend(c, within->position))
		return false;

	bool is_array = type->kind == TYPE_ARRAY;
	unsigned outer_list = c->list_depth;
	if (is_array && !type->min)
		c->list_depth = c->depth;

	bool ok = measure_type(c, within, is_array ? type->element : type->ptr.to, extent);
	c->list_depth = outer_list;
	compiler_ascend(c);
	extent->height++;
	extent->parts =
		MIN(1 + extent->parts * (is_array ? MAX(type->min, 1) : 1), MAX_TYPE_PARTS + 1);
	return ok;
}

static bool measure_fields(struct compiler *c, struct holder *holder)
{
	const struct type *type = &holder->type;

	for (size_t i = 0; i < type->record.count; i++) {
		struct extent field;

		if (!measure_type(c, holder, type->record.fields[i].type, &field))
			return false;
		holder->height = MAX(holder->height, field.height + 1);
		holder->parts = type->kind == TYPE_UNION ? MAX(holder->parts, field.parts)
							 : holder->parts + field.parts;
	}
	if (holder->height > MAX_NESTING)
		return refuse(c, holder->position,
			      "\"%s\" is nested deeper than the limit of %u levels; flatten it",
			      type->name, MAX_NESTING);
	if (holder->parts > MAX_TYPE_PARTS)
		return refuse(c, holder->position,
			      "\"%s\" has more fields and elements than the limit of %u; "
			      "shorten its arrays",
			      type->name, MAX_TYPE_PARTS);
	return true;
}

static bool measure_holder(struct compiler *c, struct holder *holder)
{
	if (holder->aside || holder->measured == PROGRESS_DONE)
		return true;
	if (holder->measured == PROGRESS_STARTED && holder_recurs_in_list(c, holder))
		return false;
	if (holder->measured == PROGRESS_STARTED)
		return refuse(
			c, holder->position,
			"\"%s\" leads back to itself without end; add opt to a pointer on the way",
			holder->type.name);
	if (!compiler_descend(c, holder->position))
		return false;
	holder->measured = PROGRESS_STARTED;
	holder->depth = c->depth;

	bool ok = measure_fields(c, holder) || holder_recover(c, holder);
	holder->measured = PROGRESS_DONE;
	compiler_ascend(c);
	return ok;
}

bool nesting_check(struct compiler *c)
{
	for (unsigned i = 0; i < c->holders->len; i++)
		if (!measure_holder(c, c->holders->pdata[i]))
			return false;
	return true;
}
