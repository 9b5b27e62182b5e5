#include "catalog/check/nesting.h"

#include "catalog/core/limits.h"
#include "catalog/types/composite.h"

struct extent {
	unsigned height;
	uint64_t parts; /* saturates just above the limit */
};

static bool measure_composite(struct compiler *c, struct composite *composite);

static bool measure_type(struct compiler *c, const struct composite *within,
			 const struct type *type, bool in_list, struct extent *extent)
{
	if (type_is_conditional_field(type))
		type = type->record.fields[0].type;

	struct composite *composite = composite_of(type);

	*extent = (struct extent){ .height = 1, .parts = 1 };
	/* In an array that may be empty it is measured by itself, and may contain itself. */
	if (composite && in_list)
		return true;
	if (composite) {
		bool ok = measure_composite(c, composite);

		*extent = (struct extent){ composite->height, composite->parts };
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
	bool ok = measure_type(c, within, is_array ? type->element : type->ptr.to,
			       in_list || (is_array && !type->min), extent);
	compiler_ascend(c);
	extent->height++;
	extent->parts =
		MIN(1 + extent->parts * (is_array ? MAX(type->min, 1) : 1), MAX_TYPE_PARTS + 1);
	return ok;
}

static bool measure_fields(struct compiler *c, struct composite *composite)
{
	const struct type *type = &composite->type;

	for (size_t i = 0; i < type->record.count; i++) {
		struct extent field;

		if (!measure_type(c, composite, type->record.fields[i].type, false, &field))
			return false;
		composite->height = MAX(composite->height, field.height + 1);
		composite->parts = type->kind == TYPE_UNION ? MAX(composite->parts, field.parts)
							    : composite->parts + field.parts;
	}
	if (composite->height > MAX_NESTING)
		return refuse(c, composite->position,
			      "\"%s\" is nested deeper than the limit of %u levels; flatten it",
			      type->name, MAX_NESTING);
	if (composite->parts > MAX_TYPE_PARTS)
		return refuse(c, composite->position,
			      "\"%s\" has more fields and elements than the limit of %u; "
			      "shorten its arrays",
			      type->name, MAX_TYPE_PARTS);
	return true;
}

static bool measure_composite(struct compiler *c, struct composite *composite)
{
	if (composite->aside || composite->measured == PROGRESS_DONE)
		return true;
	if (composite->measured == PROGRESS_STARTED)
		return refuse(
			c, composite->position,
			"\"%s\" leads back to itself without end; add opt to a pointer on the way",
			composite->type.name);
	if (!compiler_descend(c, composite->position))
		return false;
	composite->measured = PROGRESS_STARTED;

	bool ok = measure_fields(c, composite) || composite_recover(c, composite);
	composite->measured = PROGRESS_DONE;
	compiler_ascend(c);
	return ok;
}

bool nesting_check(struct compiler *c)
{
	for (unsigned i = 0; i < c->composites->len; i++)
		if (!measure_composite(c, c->composites->pdata[i]))
			return false;
	return true;
}
