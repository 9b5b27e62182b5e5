#include "prog/mutate/growth.h"

#include "prog/core/results.h"
#include "prog/generate/random.h"
#include "prog/mutate/alter.h"
#include "prog/select/resources.h"

/* Against a result's interest times its trust: some 300 for a new file, 900 for a new socket. */
#define WEIGHT_FILES 200
#define WEIGHT_PAGES 400
#define WEIGHT_GROUP 30

#define PERCENT_REPEATS 14
#define PERCENT_PEERS 10

/* Of the programs that have a privileged call. Each drop costs a new worker. */
#define PERCENT_DROPS 4
#define PERCENT_DROPS_KEPT 20

/* The reason for a new call. */
struct tie {
	const struct offer *result;
	enum call_topic topic; /* if there is no @result; TOPIC_ANY stands for a shared group */
};

static struct tie pick_tie(struct builder *builder)
{
	const struct inventory *inventory = &builder->inventory;
	struct rng *rng = builder->rng;
	struct tie tie = { .topic = TOPIC_ANY };
	uint64_t total = WEIGHT_GROUP;

	if (inventory->counts[SHELF_FILES] && random_reservoir(rng, &total, WEIGHT_FILES))
		tie.topic = TOPIC_FILES;
	if (inventory->counts[SHELF_VMAS] && random_reservoir(rng, &total, WEIGHT_PAGES))
		tie.topic = TOPIC_PAGES;
	for (size_t i = 0; i < inventory->result_count; i++) {
		const struct offer *offer = &inventory->results[i];
		unsigned weight = chooser_interest(builder->choice_table, offer->kind) *
				  builder_trust(builder, offer);

		if (random_reservoir(rng, &total, weight))
			tie.result = offer;
	}
	return tie;
}

/* From @first on. Most go last, where they see all of the state and disturb none of it. */
static size_t pick_position(struct builder *builder, size_t first, bool anywhere)
{
	size_t length = builder->prog->length;

	if (!anywhere || random_percent(builder->rng, 55))
		return length;
	return first + rng_below(builder->rng, length - first + 1);
}

static bool has_call(const struct prog *prog, const struct syscall *syscall)
{
	for (size_t i = 0; i < prog->length; i++) {
		if (prog_syscall(prog, i) == syscall)
			return true;
	}
	return false;
}

static bool add_tied(struct builder *builder, bool anywhere)
{
	const struct prog *prog = builder->prog;
	struct rng *rng = builder->rng;
	struct tie tie = pick_tie(builder);
	const struct syscall *syscall;

	if (tie.result)
		syscall = chooser_pick_user(builder->choice_table, rng, tie.result->kind);
	else if (tie.topic != TOPIC_ANY)
		syscall = chooser_pick(builder->choice_table, rng, tie.topic);
	else
		syscall = chooser_pick_in_group(builder->choice_table, rng,
						prog_syscall(prog, rng_below(rng, prog->length)));
	if (!syscall || (has_call(prog, syscall) && random_percent(rng, 60)))
		return false;

	size_t position = pick_position(builder, tie.result ? tie.result->maker + 1 : 0, anywhere);
	builder_add_call(builder, syscall, position, tie.result ? tie.result->id : 0);
	return true;
}

static struct call *insert_copy(struct builder *builder, size_t index, size_t position)
{
	struct call *copy = call_copy(builder->prog, builder->prog->calls[index]);

	results_renew(builder->prog, copy);
	copy->async = copy->unprivileged = false;
	copy->fail_nth = 0;
	builder_begin(builder, copy->syscall, position);
	builder_insert(builder, copy);
	return copy;
}

/* A second socket, and a call that can aim it at the address of the first. */
static bool add_peer(struct builder *builder)
{
	const struct prog *prog = builder->prog;
	const struct offer *result = pick_tie(builder).result;

	if (!result || prog->length + 2 > WIRE_MAX_CALLS)
		return false;

	const struct call *maker = prog->calls[result->maker];
	if (maker->defines != result->id || maker->syscall->need_count ||
	    syscall_names_file(maker->syscall) ||
	    chooser_use(builder->choice_table, maker->syscall) != CALL_CHOSEN)
		return false;
	for (int tries = 0; tries < 16; tries++) {
		const struct syscall *syscall =
			chooser_pick_user(builder->choice_table, builder->rng, result->kind);

		if (chooser_takes_address(builder->choice_table, syscall) &&
		    !syscall_names_file(syscall) && !has_call(prog, syscall)) {
			uint32_t peer = insert_copy(builder, result->maker, prog->length)->defines;

			builder_add_call(builder, syscall, prog->length, peer);
			return true;
		}
	}
	return false;
}

/* A copy of a call gets as far as the call did, and tries other arguments on the same state. */
static bool add_repeat(struct builder *builder, bool anywhere)
{
	struct prog *prog = builder->prog;
	size_t index = prog->length - 1 - random_low(builder->rng, prog->length);
	const struct syscall *syscall = prog_syscall(prog, index);

	/* Nothing says yet that a new call works, and so is worth another go. */
	bool is_new = prog->calls[index]->defines >= builder->first_new_id;

	if (chooser_use(builder->choice_table, syscall) != CALL_CHOSEN ||
	    (is_new && !syscall->make_count && random_percent(builder->rng, 75)))
		return false;

	size_t position = pick_position(builder, index + 1, anywhere);
	insert_copy(builder, index, position);
	if (random_percent(builder->rng, syscall->make_count ? 35 : 90))
		alter_call(builder, position);
	return true;
}

void growth_add_variation(struct builder *builder, size_t index)
{
	size_t position = builder->prog->length;

	if (chooser_use(builder->choice_table, prog_syscall(builder->prog, index)) != CALL_CHOSEN) {
		growth_add(builder, false);
		return;
	}
	insert_copy(builder, index, position);
	alter_call(builder, position);
}

void growth_add_unrelated(struct builder *builder)
{
	builder_add_call(builder, chooser_pick(builder->choice_table, builder->rng, TOPIC_ANY),
			 builder->prog->length, 0);
}

void growth_add(struct builder *builder, bool anywhere)
{
	if (builder->inventory.counts[SHELF_ADDRESSES] &&
	    random_percent(builder->rng, PERCENT_PEERS) && add_peer(builder))
		return;
	if (random_percent(builder->rng, PERCENT_REPEATS) && add_repeat(builder, anywhere))
		return;
	for (int tries = 0; tries < 8; tries++) {
		if (add_tied(builder, anywhere))
			return;
	}
	growth_add_unrelated(builder);
}

void growth_maybe_race(struct builder *builder)
{
	const struct prog *prog = builder->prog;

	if (prog->length < 2 || !rng_one_in(builder->rng, 50))
		return;

	g_autofree struct result *results = results_list(prog);
	struct call *racer = NULL;
	uint64_t needed = 0, total = 0;

	for (size_t id = 1; id < prog->id_limit; id++) {
		if (result_needs_slot(&results[id]))
			needed |= 1ull << results[id].maker;
	}
	/* The last call would have nothing to race with. */
	for (size_t i = 0; i + 1 < prog->length; i++) {
		if (!(needed >> i & 1) &&
		    chooser_use(builder->choice_table, prog_syscall(prog, i)) == CALL_CHOSEN &&
		    random_reservoir(builder->rng, &total, 1))
			racer = prog->calls[i];
	}
	if (racer)
		racer->async = true;
}

void growth_maybe_drop_privileges(struct builder *builder)
{
	const struct prog *prog = builder->prog;
	struct rng *rng = builder->rng;
	uint64_t total = 0;
	size_t index = 0;

	for (size_t i = 0; i < prog->length; i++) {
		struct call *call = prog->calls[i];

		/* Or all that descends from one program of the corpus would pay for it. */
		call->unprivileged = call->unprivileged && random_percent(rng, PERCENT_DROPS_KEPT);
		if (call->syscall->privileged && !call->async && random_reservoir(rng, &total, 1))
			index = i;
	}
	if (!total || !random_percent(rng, PERCENT_DROPS))
		return;
	/* An earlier drop lets the calls between try to get the privileges back. */
	if (index && rng_one_in(rng, 3))
		index -= 1 + random_low(rng, index);
	prog->calls[index]->unprivileged = true;
}
