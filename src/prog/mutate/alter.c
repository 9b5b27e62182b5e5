#include "prog/mutate/alter.h"

#include "prog/core/arg.h"
#include "prog/core/lengths.h"
#include "prog/core/walk.h"
#include "prog/generate/buffers.h"
#include "prog/generate/fill.h"
#include "prog/generate/numbers.h"
#include "prog/generate/random.h"

/* Mutation does not grow an array past this. */
#define MAX_ELEMENTS 32

struct victim {
	struct rng *rng;
	uint64_t total;
	struct arg *arg;
	unsigned depth;
};

static unsigned buffer_worth(const struct arg *arg)
{
	const struct type *type = arg->type;

	if (arg->dir == DIR_OUT)
		return type->varlen ? 4 : 0;
	if (type->buffer.kind == BUFFER_BLOB)
		return type->varlen || type->size ? 10 : 0;
	return type->buffer.count == 1 ? 0 : 6;
}

/* How likely a change to @arg is to lead somewhere new. */
static unsigned worth(const struct arg *arg)
{
	const struct type *type = arg->type;

	if (arg->dir == DIR_OUT && type->kind < TYPE_BUFFER)
		return 0;
	switch (type->kind) {
	case TYPE_INT:
		return type->ranged && type->min == type->max ? 0 : 8;
	case TYPE_FLAGS:
		return 12;
	case TYPE_LEN:
	case TYPE_PROC:
		return 2;
	case TYPE_RESOURCE:
		return type->min < type->max ? 8 : 2;
	case TYPE_VMA:
		return 8;
	case TYPE_PTR:
		return arg->special ? 8 : 1;
	case TYPE_BUFFER:
		return buffer_worth(arg);
	case TYPE_ARRAY:
		return type_fewest(type) == type_most(type) ? 0 : 8;
	case TYPE_UNION:
		return type->record.count > 1 && arg->dir != DIR_OUT ? 12 : 0;
	default:
		return 0;
	}
}

static bool offer_arg(const struct place *place, void *data)
{
	struct victim *victim = data;

	if (random_reservoir(victim->rng, &victim->total, worth(place->arg))) {
		victim->arg = place->arg;
		victim->depth = place->depth;
	}
	return true;
}

static void alter_array(struct builder *builder, struct arg *array, unsigned depth)
{
	struct rng *rng = builder->rng;
	struct arg *old = array->children;
	size_t count = array->count;
	bool can_grow = count < MIN(type_most(array->type), MAX_ELEMENTS);

	if (count > type_fewest(array->type) && (!can_grow || rng_one_in(rng, 3))) {
		arg_remove_element(array, rng_below(rng, count));
	} else if (can_grow) {
		size_t at = rng_below(rng, count + 1);

		array->children = prog_alloc(builder->prog, ++array->count * sizeof(*old));
		for (size_t i = 0; i < count; i++)
			array->children[i + (i >= at)] = old[i];
		arg_init(builder->prog, &array->children[at], array->type->element, array->dir);
		fill_arg(builder, &array->children[at], depth + 1);
	}
}

/* Works on a copy, since the inventory may point to @arg and must not see it half made. */
static void alter_arg(struct builder *builder, struct arg *arg, unsigned depth)
{
	const struct type *type = arg->type;
	struct rng *rng = builder->rng;
	struct arg copy = *arg;

	switch (type->kind) {
	case TYPE_INT:
	case TYPE_FLAGS:
		arg_set_number(&copy, number_mutate(rng, type, arg->value));
		break;
	case TYPE_PROC:
		arg_set_number(&copy, rng_below(rng, type->proc.per_worker));
		break;
	case TYPE_RESOURCE:
		if (arg->uses && type->min < type->max && !rng_one_in(rng, 4)) {
			builder_fill_addend(builder, &copy);
			break;
		}
		builder_note_taken(builder, arg->uses);
		builder_fill_resource(builder, &copy);
		break;
	case TYPE_BUFFER:
		buffer_mutate(builder, &copy);
		break;
	case TYPE_ARRAY:
		alter_array(builder, &copy, depth);
		break;
	case TYPE_UNION:
		arg_make_option(builder->prog, &copy,
				(arg->value + 1 + rng_below(rng, type->record.count - 1)) %
					type->record.count);
		fill_children(builder, &copy, depth);
		break;
	default:
		arg_init(builder->prog, &copy, type, arg->dir);
		if (type->kind == TYPE_PTR && !arg->special && rng_one_in(rng, 3))
			arg_set_special(&copy, fill_bad_address(rng));
		else
			fill_arg(builder, &copy, depth);
	}
	*arg = copy;
}

bool alter_call(struct builder *builder, size_t index)
{
	struct call *call = builder->prog->calls[index];
	bool found = false, skew = false, reshaped = false;

	if (chooser_use(builder->choice_table, call->syscall) == CALL_UNUSED)
		return false;
	builder_begin(builder, call->syscall, index);
	do {
		struct victim victim = { .rng = builder->rng };

		walk_call(call, offer_arg, &victim);
		if (!victim.arg)
			break;
		found = true;

		enum type_kind kind = victim.arg->type->kind;
		if (kind == TYPE_LEN)
			skew = true;
		else
			alter_arg(builder, victim.arg, victim.depth);
		if (kind >= TYPE_VMA) {
			reshaped = true;
			inventory_take(&builder->inventory, builder->prog);
		}
	} while (rng_one_in(builder->rng, 3));

	/* A wrong length may be why the program was kept, so it stays until a size changes. */
	if (reshaped || skew)
		lengths_fix(call);
	if (skew)
		builder_skew_length(builder, call);
	return found;
}
