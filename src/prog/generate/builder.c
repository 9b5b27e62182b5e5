#include "prog/generate/builder.h"

#include "prog/core/any.h"
#include "prog/core/arg.h"
#include "prog/core/lengths.h"
#include "prog/generate/disks.h"
#include "prog/generate/fill.h"
#include "prog/select/resources.h"

void builder_init(struct builder *builder, struct prog *prog, const struct choice_table *table,
		  struct rng *rng)
{
	*builder = (struct builder){
		.prog = prog, .table = table, .rng = rng, .first_new_id = prog->id_limit
	};
	value_pool_rebuild(&builder->pool, prog);
}

void builder_begin(struct builder *builder, const struct syscall *syscall, size_t position)
{
	builder->position = position;
	builder->current = (struct call_state){ .syscall = syscall };
	builder->makers_left = MAX_MAKERS;
}

void builder_insert(struct builder *builder, struct call *call)
{
	prog_insert(builder->prog, builder->position, call);
	value_pool_add_call(&builder->pool, builder->prog, builder->position++);
}

static struct call *generate_call(struct builder *builder)
{
	const struct syscall *syscall = builder->current.syscall;
	struct call *call = call_new(builder->prog, syscall);

	for (size_t i = 0; i < syscall->arg_count; i++)
		fill_arg(builder, &call->args[i], 0);
	fill_conditional(builder, call);
	lengths_fix(call);
	return call;
}

void builder_add_call(struct builder *builder, const struct syscall *syscall, size_t position,
		      uint32_t preferred)
{
	builder_begin(builder, syscall, position);
	builder->current.preferred = preferred;

	struct call *call = generate_call(builder);
	if (!builder->valid_only && rng_one_in(builder->rng, WRONG_LENGTH_ONE_IN))
		builder_corrupt_length(builder, call);
	builder_insert(builder, call);
}

static bool can_add_maker(const struct builder *builder, const struct resource *wanted)
{
	for (size_t i = 0; i < builder->maker_depth; i++) {
		if (builder->making[i] == wanted)
			return false;
	}
	/* Each call that waits for this one needs room too. */
	return builder->makers_left && builder->maker_depth < MAX_MAKER_DEPTH &&
	       builder->prog->length + builder->maker_depth + 2 <= WIRE_MAX_CALLS;
}

static struct call *generate_maker(struct builder *builder, const struct syscall *syscall,
				   const struct resource *wanted)
{
	struct call_state waiting = builder->current;

	builder->makers_left--;
	builder->making[builder->maker_depth++] = wanted;
	builder->current = (struct call_state){ .syscall = syscall };

	struct call *call = generate_call(builder);
	builder->current = waiting;
	builder->maker_depth--;
	return call;
}

struct pick {
	struct rng *rng;
	arg_weight *weigh;
	void *data;
	uint64_t total;
	struct place picked;
};

static bool offer_arg(const struct place *place, void *data)
{
	struct pick *pick = data;

	if (random_reservoir(pick->rng, &pick->total, pick->weigh(place->arg, pick->data)))
		pick->picked = (struct place){ .arg = place->arg, .depth = place->depth };
	return true;
}

struct place builder_pick_arg(struct builder *builder, const struct call *call, arg_weight *weigh,
			      void *data)
{
	struct pick pick = { .rng = builder->rng, .weigh = weigh, .data = data };

	walk_call(call, offer_arg, &pick);
	return pick.picked;
}

static unsigned is_wanted_output(const struct arg *arg, void *wanted)
{
	return resource_is(arg_defined_kind(arg), wanted);
}

static const struct syscall *pick_maker(struct builder *builder, const struct resource *wanted)
{
	const struct syscall *syscall;
	int tries = 0;

	do
		syscall = choice_table_pick_maker(builder->table, builder->rng, wanted);
	while (syscall && !disks_accept_call(builder, syscall) && ++tries < DISK_MAKER_TRIES);
	return syscall ? disks_suit_maker(builder, syscall) : NULL;
}

/* Adds a call that makes a @wanted. Returns the result, or 0. */
static uint32_t make_result(struct builder *builder, const struct resource *wanted)
{
	/* A maker's output may lie in an option that was not taken, so try again. */
	while (can_add_maker(builder, wanted)) {
		const struct syscall *syscall = pick_maker(builder, wanted);
		if (!syscall)
			return 0;

		struct call *call = generate_maker(builder, syscall, wanted);
		bool returns_it = syscall->ret && resource_is(syscall->ret->resource, wanted);
		const struct arg *output =
			returns_it
				? NULL
				: builder_pick_arg(builder, call, is_wanted_output, (void *)wanted)
					  .arg;

		if (returns_it || output) {
			builder_insert(builder, call);
			return output ? output->defines : call->defines;
		}
	}
	return 0;
}

void builder_provide_file(struct builder *builder)
{
	bool may_create = syscall_creates_file(builder->current.syscall);

	if (builder->pool.counts[POOL_FILES] || !can_add_maker(builder, NULL) || may_create ||
	    !random_percent(builder->rng, CREATE_FILE_PERCENT))
		return;

	const struct syscall *syscall =
		choice_table_pick(builder->table, builder->rng, TOPIC_CREATION);
	if (syscall)
		builder_insert(builder, generate_maker(builder, syscall, NULL));
}

unsigned builder_result_weight(const struct builder *builder, const struct pool_result *result)
{
	if (result->id < builder->first_new_id)
		return OLD_RESULT_WEIGHT;
	return syscall_constructs(prog_syscall(builder->prog, result->maker), result->kind)
		       ? CONSTRUCTED_RESULT_WEIGHT
		       : DERIVED_RESULT_WEIGHT;
}

void builder_note_taken(struct builder *builder, uint32_t id)
{
	struct call_state *current = &builder->current;

	current->taken[current->taken_count++ % G_N_ELEMENTS(current->taken)] = id;
}

static bool is_taken(const struct call_state *current, uint32_t id)
{
	for (size_t i = 0; i < G_N_ELEMENTS(current->taken); i++) {
		if (current->taken[i] == id)
			return true;
	}
	return false;
}

uint32_t builder_find_result(struct builder *builder, const struct resource *wanted, bool or_parent)
{
	uint64_t total = 0;
	uint32_t id = 0;

	for (size_t i = 0; i < builder->pool.result_count; i++) {
		const struct pool_result *result = &builder->pool.results[i];

		if (result->maker >= builder->position ||
		    !(wanted == &any_resource || resource_is(result->kind, wanted) ||
		      (or_parent && resource_is(wanted, result->kind))))
			continue;

		uint64_t weight = (RECENCY_BASE + result->maker) *
				  builder_result_weight(builder, result) *
				  (result->kind == wanted ? EXACT_KIND_FACTOR : 1);
		if (!is_taken(&builder->current, result->id))
			weight *= result->id == builder->current.preferred ? PREFERRED_FACTOR
									   : UNTAKEN_FACTOR;
		if (random_reservoir(builder->rng, &total, weight))
			id = result->id;
	}
	return id;
}

/* As with AT_FDCWD: a default of the kind's own, beside a file name, is as good as a result. */
static bool default_is_useful(const struct builder *builder, const struct resource *kind)
{
	return kind->parent && kind->values[0] != kind->parent->values[0] &&
	       syscall_names_file(builder->current.syscall);
}

static uint32_t choose_result(struct builder *builder, const struct type *type)
{
	struct rng *rng = builder->rng;
	const struct resource *wanted = type->resource;

	if (wanted == &any_resource)
		return builder_find_result(builder, wanted, false);
	if (builder->valid_only)
		return builder_find_result(builder, wanted, false) ?: make_result(builder, wanted);
	if (rng_one_in(rng, NO_RESULT_ONE_IN))
		return 0;

	uint32_t id = builder_find_result(builder, wanted, rng_one_in(rng, PARENT_KIND_ONE_IN));
	unsigned percent_new = 100;

	if (id && id == builder->current.preferred && !is_taken(&builder->current, id))
		return id;
	if ((type->optional || default_is_useful(builder, wanted)) &&
	    random_percent(rng, id ? DEFAULT_OVER_RESULT_PERCENT : DEFAULT_PERCENT))
		return 0;
	if (id)
		percent_new = is_taken(&builder->current, id) ? SECOND_OBJECT_PERCENT
							      : EXTRA_OBJECT_PERCENT;

	uint32_t made = random_percent(rng, percent_new) ? make_result(builder, wanted) : 0;
	if (made || id)
		return made ? made : id;
	return wanted->parent && rng_one_in(rng, PARENT_FALLBACK_ONE_IN)
		       ? builder_find_result(builder, wanted, true)
		       : 0;
}

void builder_fill_addend(struct builder *builder, struct arg *arg)
{
	const struct type *type = arg->type;

	if (!arg->uses || !type->ranged)
		return;

	/* Half are the least or the next. Among the rest, each power of two is as likely. */
	unsigned bits = rng_one_in(builder->rng, 2)
				? 1
				: 1 + rng_below(builder->rng, g_bit_storage(type->max - type->min));
	arg->addend =
		type->min + rng_below(builder->rng, MIN(1ull << bits, type->max - type->min + 1));
}

void builder_fill_resource(struct builder *builder, struct arg *arg)
{
	const struct resource *kind = arg->type->resource;

	arg_set_number(arg, kind->values[0]);
	/* An inout resource mostly asks for a new one when it is given its default. */
	if (!arg->type->bit_length && (arg->dir == DIR_IN || rng_one_in(builder->rng, 2)))
		arg->uses = choose_result(builder, arg->type);
	builder_fill_addend(builder, arg);
	if (arg->uses)
		builder_note_taken(builder, arg->uses);
	else if (rng_one_in(builder->rng, OTHER_SPECIAL_ONE_IN))
		arg->value = kind->values[rng_below(builder->rng, kind->value_count)];
}

static unsigned is_input_length(const struct arg *arg, void *has_vma)
{
	*(bool *)has_vma |= arg->type->kind == TYPE_VMA;
	return arg->type->kind == TYPE_LEN && arg->dir != DIR_OUT;
}

void builder_corrupt_length(struct builder *builder, struct call *call)
{
	struct rng *rng = builder->rng;
	bool has_vma = false;
	struct arg *length = builder_pick_arg(builder, call, is_input_length, &has_vma).arg;

	if (!length)
		return;

	/*
	 * The length of a vma must not reach past the data area. No other grows by much, since
	 * the kernel would fill page after page.
	 */
	uint64_t right = length->value;
	if (!has_vma && (!right || rng_one_in(rng, 2)))
		arg_set_number(length, right + (1u << random_low(rng, 8)));
	else if (right && rng_one_in(rng, 3))
		arg_set_number(length, right - 1);
	else
		arg_set_number(length, rng_below(rng, right));
}
