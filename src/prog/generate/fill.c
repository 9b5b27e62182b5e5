#include "prog/generate/fill.h"

#include "prog/core/arg.h"
#include "prog/core/conditions.h"
#include "prog/generate/buffers.h"
#include "prog/generate/numbers.h"

#define MAPPING_PAGES ((WIRE_DATA_SIZE - WIRE_MAPPING_OFFSET) / WIRE_PAGE_SIZE)

uint64_t fill_bad_address(struct rng *rng)
{
	static const uint64_t addresses[] = { 0, 0, 0, UINT64_MAX, 0x9999999999999999 };

	return random_element(rng, addresses);
}

static bool has_enough(const struct builder *builder, unsigned depth)
{
	return depth > ENOUGH_DEPTH || builder->current.values > ENOUGH_VALUES;
}

static uint64_t pick_proc(struct builder *builder, const struct type *type)
{
	const struct arg *old = value_pool_pick(&builder->pool, builder->rng, POOL_PROCS, type);

	if (type->optional && rng_one_in(builder->rng, NULL_PROC_ONE_IN))
		return PROC_NONE;
	if (old && random_percent(builder->rng, REUSE_PROC_PERCENT))
		return old->value;
	return random_low(builder->rng, type->proc.per_worker);
}

static void fill_vma(struct builder *builder, struct arg *arg)
{
	struct rng *rng = builder->rng;
	const struct arg *old = value_pool_pick(&builder->pool, rng, POOL_VMAS, NULL);
	uint64_t first = rng_below(rng, USUAL_PAGES);
	uint64_t pages = 1 + random_low(rng, rng_one_in(rng, 12) ? 32 : 4);

	if (arg->type->optional && rng_one_in(rng, NULL_VMA_ONE_IN)) {
		arg_set_special(arg, 0);
		return;
	}
	if (old && random_percent(rng, REUSE_VMA_PERCENT)) {
		uint64_t old_pages = old->size / WIRE_PAGE_SIZE;

		first = (old->value - WIRE_MAPPING_OFFSET) / WIRE_PAGE_SIZE;
		if (rng_one_in(rng, 2))
			pages = old_pages;
		else if (first && rng_one_in(rng, 5))
			first--;
		else if (first < USUAL_PAGES)
			first += rng_below(rng, old_pages + 1);
	}
	pages = CLAMP(pages, type_fewest(arg->type), MIN(type_most(arg->type), MAPPING_PAGES));
	arg->value = WIRE_MAPPING_OFFSET + MIN(first, MAPPING_PAGES - pages) * WIRE_PAGE_SIZE;
	arg->size = pages * WIRE_PAGE_SIZE;
}

static void shape_pointer(struct builder *builder, struct arg *arg, unsigned depth)
{
	struct rng *rng = builder->rng;
	bool is_wanted = builder->maker_depth && arg->type->ptr.dir != DIR_IN;

	if (arg->dir == DIR_OUT || depth > MAX_DEPTH || builder->current.values > MAX_VALUES ||
	    (arg->type->optional && !is_wanted &&
	     (has_enough(builder, depth) || rng_one_in(rng, NULL_POINTER_ONE_IN))))
		arg_set_special(arg, 0);
	else if (!builder->maker_depth && rng_one_in(rng, BAD_POINTER_ONE_IN))
		arg_set_special(arg, fill_bad_address(rng));
	else
		arg_make_pointee(builder->prog, arg);
}

static uint64_t pick_count(struct builder *builder, const struct type *type, unsigned depth)
{
	static const uint8_t counts[] = { 0, 1, 1, 1, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 4 };
	uint64_t fewest = type_fewest(type), count = random_element(builder->rng, counts);

	if (has_enough(builder, depth))
		return fewest;
	if (rng_one_in(builder->rng, LONG_ARRAY_ONE_IN))
		count = 5 + rng_below(builder->rng, 8);
	count += fewest ? fewest - 1 : 0;
	return CLAMP(count, fewest, type_most(type));
}

static bool repeat_address(struct builder *builder, struct arg *arg)
{
	if (arg->dir != DIR_IN)
		return false;

	const struct arg *old =
		value_pool_pick(&builder->pool, builder->rng, POOL_ADDRESSES, arg->type);
	if (!old || !random_percent(builder->rng, REUSE_ADDRESS_PERCENT))
		return false;
	arg_copy(builder->prog, arg, old);
	return true;
}

static void fill_number(struct builder *builder, struct arg *arg)
{
	const struct type *type = arg->type;

	arg->value = type_default(type);
	if (arg->dir == DIR_OUT)
		return;
	if (type->kind == TYPE_FLAGS && builder->valid_only)
		arg->value = type->flags.values[rng_below(builder->rng, type->flags.count)];
	else if (type->kind == TYPE_INT || type->kind == TYPE_FLAGS)
		arg->value = number_generate(builder->rng, type);
	else if (type->kind == TYPE_PROC)
		arg->value = pick_proc(builder, type);
	else if (type->kind == TYPE_RESOURCE)
		builder_fill_resource(builder, arg);
}

void fill_children(struct builder *builder, struct arg *arg, unsigned depth)
{
	for (size_t i = 0; i < arg->count; i++)
		fill_arg(builder, &arg->children[i], depth + 1);
}

void fill_arg(struct builder *builder, struct arg *arg, unsigned depth)
{
	const struct type *type = arg->type;

	builder->current.values++;
	switch (type->kind) {
	case TYPE_VMA:
		if (arg->dir == DIR_OUT)
			arg_set_special(arg, 0);
		else
			fill_vma(builder, arg);
		break;
	case TYPE_PTR:
		shape_pointer(builder, arg, depth);
		break;
	case TYPE_BUFFER:
		buffer_fill(builder, arg);
		break;
	case TYPE_ARRAY:
		arg_make_elements(builder->prog, arg, pick_count(builder, type, depth));
		break;
	case TYPE_STRUCT:
	case TYPE_UNION:
		arg->automatic = type->record.conditional;
		if (arg->automatic || repeat_address(builder, arg))
			return;
		if (type->kind == TYPE_STRUCT)
			arg_make_fields(builder->prog, arg);
		else
			arg_make_option(builder->prog, arg,
					rng_below(builder->rng, type->record.count));
		break;
	default:
		fill_number(builder, arg);
	}
	fill_children(builder, arg, depth);
}

static size_t pick_allowed_option(struct rng *rng, const struct place *place)
{
	const struct type *type = place->arg->type;
	uint64_t total = 0;
	size_t option = 0;

	for (size_t i = 0; i < type->record.count; i++) {
		unsigned weight = type->record.fields[i].condition ? MET_CONDITION_FACTOR : 1;

		if (conditions_allow(place, i) && random_reservoir(rng, &total, weight))
			option = i;
	}
	return option;
}

struct refill {
	struct builder *builder;
	bool changed;
};

/* Works on a copy, since the pool may point to the union and must not see it half made. */
static bool refill_union(const struct place *place, void *data)
{
	struct refill *refill = data;
	struct builder *builder = refill->builder;

	if (!conditions_need_option(place))
		return true;

	struct arg copy = *place->arg;
	copy.automatic = false;
	arg_make_option(builder->prog, &copy, pick_allowed_option(builder->rng, place));
	fill_children(builder, &copy, place->depth);
	*place->arg = copy;
	refill->changed = true;
	return true;
}

bool fill_conditional(struct builder *builder, struct call *call)
{
	struct refill refill = { .builder = builder };

	if (call->syscall->has_conditions)
		walk_call(call, refill_union, &refill);
	return refill.changed;
}
