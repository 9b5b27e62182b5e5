#include "prog/generate/mutate_args.h"

#include "prog/core/arg.h"
#include "prog/core/lengths.h"
#include "prog/generate/buffers.h"
#include "prog/generate/fill.h"
#include "prog/generate/numbers.h"

static unsigned buffer_weight(const struct arg *arg)
{
	const struct type *type = arg->type;

	if (arg->dir == DIR_OUT)
		return type->varlen ? OUTPUT_WEIGHT : 0;
	if (type->buffer.kind == BUFFER_BLOB)
		return type->varlen || type->size ? BLOB_WEIGHT : 0;
	return type->buffer.count == 1 ? 0 : STRING_WEIGHT;
}

/* How likely a change to @arg is to lead somewhere new. */
static unsigned mutation_weight(const struct arg *arg, void *data G_GNUC_UNUSED)
{
	const struct type *type = arg->type;

	if (arg->dir == DIR_OUT && type->kind < TYPE_BUFFER)
		return 0;
	switch (type->kind) {
	case TYPE_INT:
		return type->ranged && type->min == type->max ? 0 : VALUE_WEIGHT;
	case TYPE_FLAGS:
		return SELECTOR_WEIGHT;
	case TYPE_LEN:
	case TYPE_PROC:
		return LINK_WEIGHT;
	case TYPE_RESOURCE:
		return type->min < type->max ? VALUE_WEIGHT : LINK_WEIGHT;
	case TYPE_VMA:
		return VALUE_WEIGHT;
	case TYPE_PTR:
		return arg->special ? VALUE_WEIGHT : POINTER_WEIGHT;
	case TYPE_BUFFER:
		return buffer_weight(arg);
	case TYPE_ARRAY:
		return type_fewest(type) == type_most(type) ? 0 : VALUE_WEIGHT;
	case TYPE_UNION:
		if (type->record.is_field)
			return 0; /* it comes and goes with the values in its condition */
		return type->record.count > 1 && arg->dir != DIR_OUT ? SELECTOR_WEIGHT : 0;
	default:
		return 0;
	}
}

static void mutate_array(struct builder *builder, struct arg *array, unsigned depth)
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

/* Works on a copy, since the pool may point to @arg and must not see it half made. */
static void mutate_arg(struct builder *builder, struct arg *arg, unsigned depth)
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
		mutate_array(builder, &copy, depth);
		break;
	case TYPE_UNION:
		copy.automatic = type->record.conditional;
		if (copy.automatic)
			break;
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

bool mutate_args(struct builder *builder, size_t index)
{
	struct call *call = builder->prog->calls[index];
	bool found = false, corrupt = false, reshaped = false;

	if (choice_table_use(builder->table, call->syscall) == CALL_UNUSED)
		return false;
	builder_begin(builder, call->syscall, index);
	do {
		struct place picked = builder_pick_arg(builder, call, mutation_weight, NULL);

		if (!picked.arg)
			break;
		found = true;

		enum type_kind kind = picked.arg->type->kind;
		if (kind == TYPE_LEN)
			corrupt = true;
		else
			mutate_arg(builder, picked.arg, picked.depth);
		if (fill_conditional(builder, call) || kind >= TYPE_VMA) {
			reshaped = true;
			value_pool_rebuild(&builder->pool, builder->prog);
		}
	} while (rng_one_in(builder->rng, MUTATE_AGAIN_ONE_IN));

	/* A wrong length may be why the program was kept, so it stays until a size changes. */
	if (reshaped || corrupt)
		lengths_fix(call);
	if (corrupt)
		builder_corrupt_length(builder, call);
	return found;
}
