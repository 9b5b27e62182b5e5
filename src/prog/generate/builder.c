#include "prog/generate/builder.h"

#include "prog/core/arg.h"
#include "prog/core/lengths.h"
#include "prog/core/walk.h"
#include "prog/generate/fill.h"
#include "prog/generate/random.h"
#include "prog/select/resources.h"

/* For one call, and for its makers in turn. */
#define MAX_MAKERS 5

void builder_init(struct builder *builder, struct prog *prog,
		  const struct choice_table *choice_table, struct rng *rng)
{
	*builder = (struct builder){ .prog = prog,
				     .choice_table = choice_table,
				     .rng = rng,
				     .first_new_id = prog->id_limit };
	inventory_take(&builder->inventory, prog);
}

void builder_begin(struct builder *builder, const struct syscall *syscall, size_t position)
{
	builder->position = position;
	builder->draft = (struct draft){ .syscall = syscall };
	builder->makers_left = MAX_MAKERS;
}

void builder_insert(struct builder *builder, struct call *call)
{
	prog_insert(builder->prog, builder->position, call);
	inventory_add(&builder->inventory, builder->prog, builder->position++);
}

static struct call *generate_call(struct builder *builder)
{
	const struct syscall *syscall = builder->draft.syscall;
	struct call *call = call_new(builder->prog, syscall);

	for (size_t i = 0; i < syscall->arg_count; i++)
		fill_arg(builder, &call->args[i], 0);
	lengths_fix(call);
	return call;
}

void builder_add_call(struct builder *builder, const struct syscall *syscall, size_t position,
		      uint32_t focus)
{
	builder_begin(builder, syscall, position);
	builder->draft.focus = focus;

	struct call *call = generate_call(builder);
	if (!builder->faithful && rng_one_in(builder->rng, 40))
		builder_skew_length(builder, call);
	builder_insert(builder, call);
}

static bool can_add_maker(const struct builder *builder, const struct resource *wanted)
{
	for (size_t i = 0; i < builder->makers_deep; i++) {
		if (builder->making[i] == wanted)
			return false;
	}
	/* Each call that waits for this one needs room too. */
	return builder->makers_left && builder->makers_deep < BUILDER_MAX_MAKERS_DEEP &&
	       builder->prog->length + builder->makers_deep + 2 <= WIRE_MAX_CALLS;
}

static struct call *generate_maker(struct builder *builder, const struct syscall *syscall,
				   const struct resource *wanted)
{
	struct draft waiting = builder->draft;

	builder->makers_left--;
	builder->making[builder->makers_deep++] = wanted;
	builder->draft = (struct draft){ .syscall = syscall };

	struct call *call = generate_call(builder);
	builder->draft = waiting;
	builder->makers_deep--;
	return call;
}

struct search {
	struct rng *rng;
	const struct resource *wanted;
	uint64_t total;
	uint32_t id;
};

static bool offer_output(const struct place *place, void *data)
{
	struct search *search = data;
	const struct arg *arg = place->arg;

	if (arg->defines && resource_is(arg->type->resource, search->wanted) &&
	    random_reservoir(search->rng, &search->total, 1))
		search->id = arg->defines;
	return true;
}

/* Adds a call that makes a @wanted. Returns the result, or 0. */
static uint32_t make_result(struct builder *builder, const struct resource *wanted)
{
	/* A maker's output may lie in an option that was not taken, so try again. */
	while (can_add_maker(builder, wanted)) {
		const struct syscall *syscall =
			chooser_pick_maker(builder->choice_table, builder->rng, wanted);
		if (!syscall)
			return 0;

		struct call *call = generate_maker(builder, syscall, wanted);
		struct search search = { .rng = builder->rng, .wanted = wanted };

		if (syscall->ret && resource_is(syscall->ret->resource, wanted))
			search.id = call->defines;
		else
			walk_call(call, offer_output, &search);
		if (search.id) {
			builder_insert(builder, call);
			return search.id;
		}
	}
	return 0;
}

void builder_provide_file(struct builder *builder)
{
	bool may_create = syscall_creates_file(builder->draft.syscall);

	if (builder->inventory.counts[SHELF_FILES] || !can_add_maker(builder, NULL) || may_create ||
	    !random_percent(builder->rng, 70))
		return;

	const struct syscall *syscall =
		chooser_pick(builder->choice_table, builder->rng, TOPIC_CREATION);
	if (syscall)
		builder_insert(builder, generate_maker(builder, syscall, NULL));
}

unsigned builder_trust(const struct builder *builder, const struct offer *offer)
{
	/* A program is in the corpus because it worked, but a new accept() seldom does. */
	if (offer->id < builder->first_new_id)
		return 8;
	return syscall_constructs(prog_syscall(builder->prog, offer->maker), offer->kind) ? 4 : 1;
}

void builder_note_taken(struct builder *builder, uint32_t id)
{
	struct draft *draft = &builder->draft;

	draft->taken[draft->taken_count++ % G_N_ELEMENTS(draft->taken)] = id;
}

static bool is_taken(const struct draft *draft, uint32_t id)
{
	for (size_t i = 0; i < G_N_ELEMENTS(draft->taken); i++) {
		if (draft->taken[i] == id)
			return true;
	}
	return false;
}

static uint32_t find_result(struct builder *builder, const struct resource *wanted, bool loosely)
{
	uint64_t total = 0;
	uint32_t id = 0;

	for (size_t i = 0; i < builder->inventory.result_count; i++) {
		const struct offer *offer = &builder->inventory.results[i];

		if (offer->maker >= builder->position ||
		    !(resource_is(offer->kind, wanted) ||
		      (loosely && resource_is(wanted, offer->kind))))
			continue;

		/* Recent results weigh more. */
		uint64_t weight = (4 + offer->maker) * builder_trust(builder, offer) *
				  (offer->kind == wanted ? 2 : 1);
		if (!is_taken(&builder->draft, offer->id))
			weight *= offer->id == builder->draft.focus ? 512 : 16;
		if (random_reservoir(builder->rng, &total, weight))
			id = offer->id;
	}
	return id;
}

uint32_t builder_find_result(struct builder *builder, const struct resource *wanted)
{
	return find_result(builder, wanted, false);
}

/* As with AT_FDCWD: a default of the kind's own, beside a file name, is as good as a result. */
static bool default_serves(const struct builder *builder, const struct resource *kind)
{
	return kind->parent && kind->values[0] != kind->parent->values[0] &&
	       syscall_names_file(builder->draft.syscall);
}

static uint32_t choose_result(struct builder *builder, const struct type *type)
{
	struct rng *rng = builder->rng;
	const struct resource *wanted = type->resource;

	if (builder->faithful)
		return find_result(builder, wanted, false) ?: make_result(builder, wanted);
	if (rng_one_in(rng, 150))
		return 0;

	uint32_t id = find_result(builder, wanted, rng_one_in(rng, 40));
	unsigned percent_new = 100;

	if (id && id == builder->draft.focus && !is_taken(&builder->draft, id))
		return id;
	if ((type->optional || default_serves(builder, wanted)) &&
	    random_percent(rng, id ? 40 : 80))
		return 0;
	/* A call seldom wants the same object on both sides. */
	if (id)
		percent_new = is_taken(&builder->draft, id) ? 60 : 3;

	uint32_t made = random_percent(rng, percent_new) ? make_result(builder, wanted) : 0;
	if (made || id)
		return made ? made : id;
	return wanted->parent && rng_one_in(rng, 4) ? find_result(builder, wanted, true) : 0;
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
	else if (rng_one_in(builder->rng, 16))
		arg->value = kind->values[rng_below(builder->rng, kind->value_count)];
}

struct skew {
	struct rng *rng;
	uint64_t total;
	struct arg *length;
	bool has_vma;
};

static bool offer_length(const struct place *place, void *data)
{
	struct skew *skew = data;
	struct arg *arg = place->arg;

	skew->has_vma |= arg->type->kind == TYPE_VMA;
	if (arg->type->kind == TYPE_LEN && arg->dir != DIR_OUT &&
	    random_reservoir(skew->rng, &skew->total, 1))
		skew->length = arg;
	return true;
}

void builder_skew_length(struct builder *builder, struct call *call)
{
	struct rng *rng = builder->rng;
	struct skew skew = { .rng = rng };

	walk_call(call, offer_length, &skew);
	if (!skew.length)
		return;

	/*
	 * The length of a vma must not reach past the data area. No other grows by much, since
	 * the kernel would fill page after page.
	 */
	uint64_t right = skew.length->value;
	if (!skew.has_vma && (!right || rng_one_in(rng, 2)))
		arg_set_number(skew.length, right + (1u << random_low(rng, 8)));
	else if (right && rng_one_in(rng, 3))
		arg_set_number(skew.length, right - 1);
	else
		arg_set_number(skew.length, rng_below(rng, right));
}
