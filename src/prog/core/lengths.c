#include "prog/core/lengths.h"

#include "prog/core/any.h"
#include "prog/core/arg.h"
#include "prog/core/target.h"

/* Raw data has as many elements as fit in it. The length stays if they vary in size. */
static uint64_t count_raw(struct target pointer, uint64_t size, uint64_t old)
{
	const struct type *type = type_unwrap(pointer.arg->type);

	if (type->kind != TYPE_ARRAY)
		return size;
	return type->element->size ? size / type->element->size : old;
}

uint64_t lengths_expected(const struct place *place)
{
	const struct type *type = place->arg->type;
	struct target target = target_find(place, type->len.path, type->len.depth);

	if (target.inside_raw)
		return place->arg->value;
	if (type->len.kind == LEN_OFFSET)
		return target.field_offset;

	const struct arg *arg = target_follow(target).arg;
	if (!arg)
		return 0;

	uint64_t size = arg->type->kind == TYPE_VMA ? arg->size : arg_size(arg);
	if (type->len.kind == LEN_SIZE)
		return size * 8 / type->len.unit_bits;
	if (arg_is_any(arg))
		return count_raw(target, size, place->arg->value);
	return arg->type->kind == TYPE_ARRAY ? arg->count : size;
}

static bool fix_length(const struct place *place, void *data)
{
	const bool *all = data;
	struct arg *arg = place->arg;

	if (arg->type->kind == TYPE_LEN && (*all || arg->automatic)) {
		arg_set_number(arg, arg->dir == DIR_OUT ? 0 : lengths_expected(place));
		arg->automatic = false;
	}
	return true;
}

void lengths_fix(struct call *call)
{
	walk_call(call, fix_length, &(bool){ true });
}

void lengths_fix_automatic(struct call *call)
{
	walk_call(call, fix_length, &(bool){ false });
}
