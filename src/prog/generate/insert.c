#include "prog/generate/insert.h"

#include "prog/core/results.h"
#include "prog/disks/disk_calls.h"
#include "prog/generate/disks.h"
#include "prog/generate/mutate_args.h"
#include "prog/select/resources.h"

/* What a new call has in common with the program. */
struct relation {
	const struct pool_result *result;
	enum call_topic topic; /* if there is no @result; TOPIC_ANY stands for a shared group */
};

static struct relation pick_relation(struct builder *builder)
{
	const struct value_pool *pool = &builder->pool;
	struct rng *rng = builder->rng;
	struct relation relation = { .topic = TOPIC_ANY };
	uint64_t total = SHARED_GROUP_WEIGHT;

	if (pool->counts[POOL_FILES] && random_reservoir(rng, &total, SHARED_FILES_WEIGHT))
		relation.topic = TOPIC_FILES;
	if (pool->counts[POOL_VMAS] && random_reservoir(rng, &total, SHARED_PAGES_WEIGHT))
		relation.topic = TOPIC_PAGES;
	for (size_t i = 0; i < pool->result_count; i++) {
		const struct pool_result *result = &pool->results[i];
		unsigned weight = choice_table_resource_weight(builder->table, result->kind) *
				  builder_result_weight(builder, result);

		if (random_reservoir(rng, &total, weight))
			relation.result = result;
	}
	return relation;
}

/* A position from @first on. */
static size_t pick_position(struct builder *builder, size_t first, bool anywhere)
{
	size_t length = builder->prog->length;

	first = MAX(first, (size_t)(disks_find_mount(builder->prog) + 1));
	if (!anywhere || random_percent(builder->rng, APPEND_PERCENT))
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

static bool add_related(struct builder *builder, bool anywhere)
{
	const struct prog *prog = builder->prog;
	struct rng *rng = builder->rng;
	struct relation relation = pick_relation(builder);
	const struct syscall *syscall;

	if (relation.result)
		syscall = choice_table_pick_user(builder->table, rng, relation.result->kind);
	else if (relation.topic != TOPIC_ANY)
		syscall = choice_table_pick(builder->table, rng, relation.topic);
	else
		syscall = choice_table_pick_in_group(
			builder->table, rng, prog_syscall(prog, rng_below(rng, prog->length)));
	if (!syscall || !disks_accept_call(builder, syscall) ||
	    (has_call(prog, syscall) && random_percent(rng, SKIP_PRESENT_PERCENT)))
		return false;

	size_t position =
		pick_position(builder, relation.result ? relation.result->maker + 1 : 0, anywhere);
	builder_add_call(builder, syscall, position, relation.result ? relation.result->id : 0);
	return true;
}

static struct call *insert_copy(struct builder *builder, size_t index, size_t position)
{
	struct call *copy = call_copy(builder->prog, builder->prog->calls[index]);

	results_renew(builder->prog, copy);
	copy->async = copy->unprivileged = false;
	copy->fail_nth = copy->hold = 0;
	builder_begin(builder, copy->syscall, position);
	builder_insert(builder, copy);
	return copy;
}

/* A second socket, and a call that can give it the address of the first. */
static bool add_peer(struct builder *builder)
{
	const struct prog *prog = builder->prog;
	const struct pool_result *result = pick_relation(builder).result;

	if (!result || prog->length + 2 > WIRE_MAX_CALLS)
		return false;

	const struct call *maker = prog->calls[result->maker];
	if (maker->defines != result->id || maker->syscall->need_count ||
	    syscall_names_file(maker->syscall) || syscall_mounts_disk(maker->syscall) ||
	    choice_table_use(builder->table, maker->syscall) != CALL_CHOSEN)
		return false;
	for (int tries = 0; tries < PEER_TRIES; tries++) {
		const struct syscall *syscall =
			choice_table_pick_user(builder->table, builder->rng, result->kind);

		if (choice_table_takes_address(builder->table, syscall) &&
		    !syscall_names_file(syscall) && !has_call(prog, syscall)) {
			uint32_t peer = insert_copy(builder, result->maker, prog->length)->defines;

			builder_add_call(builder, syscall, prog->length, peer);
			return true;
		}
	}
	return false;
}

/* Copies a call, mostly to try other arguments on the same state. */
static bool add_repeat(struct builder *builder, bool anywhere)
{
	struct prog *prog = builder->prog;
	size_t index = prog->length - 1 - random_low(builder->rng, prog->length);
	const struct syscall *syscall = prog_syscall(prog, index);
	bool is_new = prog->calls[index]->defines >= builder->first_new_id;

	if (choice_table_use(builder->table, syscall) != CALL_CHOSEN ||
	    syscall_mounts_disk(syscall) ||
	    (is_new && !syscall->make_count &&
	     random_percent(builder->rng, SKIP_NEW_REPEAT_PERCENT)))
		return false;

	size_t position = pick_position(builder, index + 1, anywhere);
	insert_copy(builder, index, position);
	if (random_percent(builder->rng,
			   syscall->make_count ? MUTATE_MAKER_COPY_PERCENT : MUTATE_COPY_PERCENT))
		mutate_args(builder, position);
	return true;
}

void insert_mutated_copy(struct builder *builder, size_t index)
{
	const struct syscall *syscall = prog_syscall(builder->prog, index);
	size_t position = builder->prog->length;

	if (choice_table_use(builder->table, syscall) != CALL_CHOSEN ||
	    syscall_mounts_disk(syscall)) {
		insert_related_call(builder, false);
		return;
	}
	insert_copy(builder, index, position);
	mutate_args(builder, position);
}

void insert_random_call(struct builder *builder)
{
	const struct syscall *syscall =
		disks_pick_call(builder)
			?: choice_table_pick(builder->table, builder->rng, TOPIC_ANY);

	builder_add_call(builder, syscall, builder->prog->length, 0);
}

void insert_first_call(struct builder *builder, const struct syscall *first, size_t length)
{
	const struct syscall *mount = length > 1 ? disks_pick_mount(builder, first) : NULL;

	if (mount)
		builder_add_call(builder, mount, 0, 0);
	/* A mount is only ever drawn by its weight among the mounts. */
	if (!mount || !syscall_mounts_disk(first))
		builder_add_call(builder, first, builder->prog->length, 0);
}

void insert_related_call(struct builder *builder, bool anywhere)
{
	const struct syscall *on_disk = disks_pick_call(builder);

	if (on_disk && random_percent(builder->rng, DISK_ANY_CALL_PERCENT)) {
		builder_add_call(builder, on_disk, pick_position(builder, 0, anywhere), 0);
		return;
	}
	if (builder->pool.counts[POOL_ADDRESSES] && random_percent(builder->rng, PEER_PERCENT) &&
	    add_peer(builder))
		return;
	if (random_percent(builder->rng, REPEAT_PERCENT) && add_repeat(builder, anywhere))
		return;
	for (int tries = 0; tries < RELATED_TRIES; tries++) {
		if (add_related(builder, anywhere))
			return;
	}
	insert_random_call(builder);
}
