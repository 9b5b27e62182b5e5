#include "prog/core/arg.h"

#include <string.h>

bool type_allows(const struct type *type, uint64_t value)
{
	/* Distances from the minimum are right whether or not the range is signed. */
	uint64_t distance = value - type->min;

	return !type->ranged ||
	       (distance <= type->max - type->min && distance % MAX(type->step, 1) == 0);
}

/* A set such as open's has a few values that overlap, and is still meant to be combined. */
bool type_flags_combine(const struct type *type)
{
	size_t single_bits = 0;

	if (type->flags.bitmask || type->flags.is_open)
		return type->flags.bitmask;
	for (size_t i = 0; i < type->flags.count; i++)
		single_bits += !(type->flags.values[i] & (type->flags.values[i] - 1));
	return type->flags.count >= 6 && single_bits * 4 >= type->flags.count * 3;
}

bool type_allows_flags(const struct type *type, uint64_t value)
{
	uint64_t bits = 0;

	for (size_t i = 0; i < type->flags.count; i++) {
		if (value == type->flags.values[i])
			return true;
		bits |= type->flags.values[i];
	}
	return !(value & ~bits) && type_flags_combine(type);
}

bool type_lists_bytes(const struct type *type, const struct arg *buffer)
{
	for (size_t i = 0; i < type->buffer.count; i++) {
		const struct bytes *value = &type->buffer.values[i];

		if (value->size == buffer->size && !memcmp(value->data, buffer->data, buffer->size))
			return true;
	}
	return false;
}

uint64_t type_default(const struct type *type)
{
	switch (type->kind) {
	case TYPE_INT:
		return type_allows(type, 0) ? 0 : type->min;
	case TYPE_CONST:
		return type->constant.value;
	case TYPE_PROC:
		return PROC_NONE;
	case TYPE_RESOURCE:
		return type->resource->values[0];
	default:
		return 0;
	}
}

uint64_t type_fewest(const struct type *type)
{
	if (type->kind == TYPE_VMA)
		return CLAMP(type->ranged ? type->min : 1, 1,
			     (WIRE_DATA_SIZE - WIRE_MAPPING_OFFSET) / WIRE_PAGE_SIZE);
	if (type->kind == TYPE_BUFFER && !type->varlen)
		return type->size;
	return type->ranged ? type->min : 0;
}

uint64_t type_most(const struct type *type)
{
	if (type->kind == TYPE_BUFFER && !type->varlen)
		return type->size;
	return type->ranged ? MAX(type->max, type_fewest(type)) : UINT32_MAX;
}

void arg_init(struct prog *prog, struct arg *arg, const struct type *type, enum dir dir)
{
	*arg = (struct arg){ .type = type, .dir = dir };
	/* The guest cannot read a result back from text or from part of a byte. */
	if (type->kind == TYPE_RESOURCE && dir != DIR_IN && type->format <= FORMAT_BIG_ENDIAN &&
	    !type->bit_length)
		arg->defines = prog->id_limit++;
}

static void make_children(struct prog *prog, struct arg *arg, size_t count)
{
	arg->count = count;
	arg->children = prog_alloc(prog, count * sizeof(struct arg));
}

static enum dir field_dir(const struct arg *record, const struct field *field)
{
	return field->dir == DIR_INHERIT ? record->dir : field->dir;
}

void arg_make_pointee(struct prog *prog, struct arg *pointer)
{
	pointer->value = 0;
	pointer->special = false;
	pointer->automatic = true;
	make_children(prog, pointer, 1);
	arg_init(prog, pointer->children, pointer->type->ptr.to, pointer->type->ptr.dir);
}

void arg_make_option(struct prog *prog, struct arg *arg, size_t option)
{
	const struct field *field = &arg->type->record.fields[option];

	arg->value = option;
	make_children(prog, arg, 1);
	arg_init(prog, arg->children, field->type, field_dir(arg, field));
}

void arg_make_fields(struct prog *prog, struct arg *arg)
{
	size_t count = arg->type->record.count;
	bool overlaid = false;

	make_children(prog, arg, prog_can_hold(prog, count, sizeof(*arg)) ? count : 0);
	for (size_t i = 0; i < arg->count; i++) {
		const struct field *field = &arg->type->record.fields[i];

		overlaid |= field->overlay;
		arg_init(prog, &arg->children[i], field->type,
			 overlaid ? DIR_OUT : field_dir(arg, field));
	}
}

void arg_make_elements(struct prog *prog, struct arg *array, uint64_t count)
{
	make_children(prog, array, prog_can_hold(prog, count, sizeof(*array)) ? count : 0);
	for (size_t i = 0; i < array->count; i++)
		arg_init(prog, &array->children[i], array->type->element, array->dir);
}

void arg_remove_element(struct arg *array, size_t index)
{
	array->count--;
	memmove(&array->children[index], &array->children[index + 1],
		(array->count - index) * sizeof(*array));
}

void arg_set_special(struct arg *arg, uint64_t address)
{
	*arg = (struct arg){
		.type = arg->type, .dir = arg->dir, .value = address, .special = true
	};
}

void arg_set_number(struct arg *arg, uint64_t value)
{
	arg->value = value;
	arg->uses = arg->addend = arg->divisor = 0;
}

void arg_set_bytes(struct prog *prog, struct arg *buffer, const void *data, size_t data_size,
		   uint64_t size)
{
	/* Output takes no memory here, but it too is bounded. */
	if (buffer->dir == DIR_OUT) {
		prog->exhausted |= size > WIRE_DATA_SIZE;
		buffer->size = MIN(size, WIRE_DATA_SIZE);
		return;
	}
	buffer->size = prog_can_hold(prog, size, 1) ? size : 0;
	buffer->data = prog_alloc(prog, buffer->size);
	if (data_size)
		memcpy(buffer->data, data, MIN(data_size, buffer->size));
}

void arg_set_text(struct prog *prog, struct arg *buffer, const char *text, size_t length)
{
	size_t nul = type_is_terminated(buffer->type);
	uint64_t size = CLAMP(length + nul, type_fewest(buffer->type), type_most(buffer->type));

	arg_set_bytes(prog, buffer, text, size > nul ? MIN(length, size - nul) : 0, size);
}

void arg_copy(struct prog *prog, struct arg *to, const struct arg *from)
{
	*to = *from;
	if (from->type->kind == TYPE_BUFFER && from->data) {
		to->data = memcpy(prog_alloc(prog, from->size), from->data, from->size);
	} else if (from->count) {
		make_children(prog, to, from->count);
		for (size_t i = 0; i < from->count; i++)
			arg_copy(prog, &to->children[i], &from->children[i]);
	}
}

uint64_t arg_size(const struct arg *arg)
{
	const struct type *type = arg->type;
	uint64_t end = 0, size = 0;

	if (type->kind == TYPE_BUFFER)
		return arg->size;
	if (!type->varlen)
		return type->size;
	for (size_t i = 0; i < arg->count; i++) {
		if (type->kind == TYPE_STRUCT && type->record.fields[i].overlay)
			end = 0;
		end += arg_size(&arg->children[i]);
		size = MAX(size, end);
	}
	return type->kind == TYPE_STRUCT ? round_up(size, type->align) : size;
}

uint64_t arg_field_offset(const struct arg *record, size_t index)
{
	uint64_t offset = 0;

	for (; index && !record->type->record.fields[index].overlay; index--)
		offset += arg_size(&record->children[index - 1]);
	return offset;
}

bool arg_has_input(const struct arg *arg)
{
	if (arg->type->kind < TYPE_ARRAY)
		return arg->dir != DIR_OUT && !type_is_padding(arg->type);
	for (size_t i = 0; i < arg->count; i++) {
		if (arg_has_input(&arg->children[i]))
			return true;
	}
	return false;
}

bool arg_has_output(const struct arg *arg)
{
	if (arg->dir != DIR_IN)
		return true;
	for (size_t i = 0; arg->type->kind >= TYPE_ARRAY && i < arg->count; i++) {
		if (arg_has_output(&arg->children[i]))
			return true;
	}
	return false;
}
