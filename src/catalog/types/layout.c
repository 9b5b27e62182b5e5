#include "catalog/types/layout.h"

#include "catalog/core/limits.h"

bool layout_check_size(struct compiler *c, struct position position, uint64_t size)
{
	return size <= MAX_TYPE_SIZE ||
	       refuse(c, position, "this type is larger than the limit of %u MiB; make it smaller",
		      MAX_TYPE_SIZE >> 20);
}

/*
 * Whether a bitfield at bit @start can count its bits from the byte that the one before it does:
 * they share its unit, or else they share a byte and one 64-bit word holds both.
 */
static bool joins_run(const struct slot *previous, const struct type *type, uint64_t start)
{
	if (!previous || !previous->type->bit_length)
		return false;

	uint64_t end = start + type->bit_length - previous->offset * 8;
	return end <= type->unit_size * 8 || (start % 8 && end <= 64);
}

/* Sets the offsets of @count fields that follow one another, and returns where they end. */
static uint64_t place(struct slot *slots, size_t count, bool packed)
{
	uint64_t bit = 0;

	for (size_t i = 0; i < count; i++) {
		const struct slot *previous = i ? &slots[i - 1] : NULL;
		struct type *type = slots[i].type;
		unsigned unit = type->unit_size * 8;

		if (!type->bit_length) {
			bit = round_up(bit, slots[i].is_aligned_u64 ? 64
					    : packed                ? 8
								    : type->align * 8);
			slots[i].offset = bit / 8;
			bit += type->size * 8;
			continue;
		}
		/* Unless packed, a bitfield never crosses a boundary of its own type. */
		if (!packed && bit % unit + type->bit_length > unit)
			bit = round_up(bit, unit);
		slots[i].offset = joins_run(previous, type, bit) ? previous->offset : bit / 8;
		type->bit_offset = bit - slots[i].offset * 8;
		bit += type->bit_length;
	}
	return round_up(bit, 8) / 8;
}

static void add_padding(struct compiler *c, GArray *fields, size_t size)
{
	struct type *type = arena_new(c->output, struct type, 1);
	struct field field = { .name = "", .type = type, .dir = DIR_INHERIT };

	*type = (struct type){ .kind = TYPE_CONST,
			       .name = "padding",
			       .size = size,
			       .align = 1,
			       .unit_size = 1,
			       .constant.padding = true };
	g_array_append_val(fields, field);
}

/* Lists placed fields, with padding in the gaps between them and up to @end. */
static void list_fields(struct compiler *c, GArray *fields, const struct slot *slots, size_t count,
			size_t end)
{
	for (size_t i = 0; i < count; i++) {
		size_t room = (i + 1 < count ? slots[i + 1].offset : end) - slots[i].offset;
		struct type *type = slots[i].type;

		if (type->bit_length) {
			size_t used = round_up(type->bit_offset + type->bit_length, 8) / 8;

			type->size = MIN(room, MAX(used, type->unit_size));
		}
		g_array_append_val(fields, slots[i].field);
		if (room > type->size)
			add_padding(c, fields, room - type->size);
	}
}

/* Sets the size of @type, whose fields end at @end. */
static bool set_size(struct compiler *c, const struct layout *layout, uint64_t end,
		     struct type *type)
{
	if (layout->size && type->varlen)
		return refuse(
			c, layout->position,
			"\"%s\" varies in size, so it cannot have size[]; remove one of the two",
			type->name);
	if (layout->size && layout->size < end)
		return refuse(c, layout->position,
			      "\"%s\" needs %zu bytes, more than its size[%zu]; raise that",
			      type->name, (size_t)end, layout->size);
	if (!type->varlen)
		type->size = layout->size ?: round_up(end, type->align);
	return layout_check_size(c, layout->position, MAX(end, type->size));
}

static void set_fields(struct compiler *c, const GArray *fields, struct type *type)
{
	type->record.fields =
		arena_copy(c->output, fields->data, fields->len * sizeof(struct field));
	type->record.count = fields->len;
}

bool layout_struct(struct compiler *c, const struct layout *layout, struct type *type)
{
	struct slot *slots = layout->slots;
	size_t inputs = layout->count; /* the fields before out_overlay */

	for (size_t i = 0; i < layout->count; i++) {
		bool last = i + 1 == layout->count || slots[i + 1].field.overlay;

		if (slots[i].type->varlen && !last && !layout->packed)
			return refuse(c, slots[i].position,
				      "\"%s\" varies in size; move it to the end, or mark \"%s\" "
				      "[packed]",
				      slots[i].field.name, type->name);
		if (slots[i].field.overlay)
			inputs = i;
		if (!layout->packed)
			type->align = MAX(type->align, slots[i].type->align);
		type->varlen |= slots[i].type->varlen;
	}
	if (layout->align)
		type->align = layout->align;

	size_t outputs = layout->count - inputs;
	uint64_t input_end = place(slots, inputs, layout->packed);
	uint64_t output_end = place(slots + inputs, outputs, layout->packed);
	if (!set_size(c, layout, MAX(input_end, output_end), type))
		return false;

	g_autoptr(GArray) fields = g_array_new(false, false, sizeof(struct field));
	list_fields(c, fields, slots, inputs, type->varlen ? input_end : type->size);
	list_fields(c, fields, slots + inputs, outputs, type->varlen ? output_end : type->size);
	set_fields(c, fields, type);
	return true;
}

bool layout_union(struct compiler *c, const struct layout *layout, struct type *type)
{
	g_autoptr(GArray) fields = g_array_new(false, false, sizeof(struct field));
	size_t largest = 0;

	for (size_t i = 0; i < layout->count; i++) {
		const struct slot *slot = &layout->slots[i];

		if (slot->type->varlen && !layout->varlen)
			return refuse(c, slot->position,
				      "\"%s\" varies in size; mark \"%s\" [varlen]",
				      slot->field.name, type->name);
		type->align = MAX(type->align, slot->type->align);
		largest = MAX(largest, slot->type->size);
		g_array_append_val(fields, slot->field);
	}
	type->varlen = layout->varlen;
	if (!set_size(c, layout, largest, type))
		return false;
	set_fields(c, fields, type);
	return true;
}
