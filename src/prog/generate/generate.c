#include "prog/generate/generate.h"

#include "prog/core/layout.h"
#include "prog/core/results.h"
#include "prog/generate/disks.h"
#include "prog/generate/insert.h"

static void maybe_make_async(struct builder *builder)
{
	const struct prog *prog = builder->prog;

	if (prog->length < 2 || !rng_one_in(builder->rng, ASYNC_ONE_IN))
		return;

	g_autofree struct result *results = results_list(prog);
	struct call *picked = NULL;
	uint64_t needed = 0, total = 0;

	for (size_t id = 1; id < prog->id_limit; id++) {
		if (result_needs_slot(&results[id]))
			needed |= 1ull << results[id].maker;
	}
	/* The last call would have nothing to race with. */
	for (size_t i = 0; i + 1 < prog->length; i++) {
		if (!(needed >> i & 1) &&
		    choice_table_use(builder->table, prog_syscall(prog, i)) == CALL_CHOSEN &&
		    random_reservoir(builder->rng, &total, 1))
			picked = prog->calls[i];
	}
	if (picked)
		picked->async = true;
}

static void maybe_drop_privileges(struct builder *builder)
{
	const struct prog *prog = builder->prog;
	struct rng *rng = builder->rng;
	uint64_t total = 0;
	size_t index = 0;

	for (size_t i = 0; i < prog->length; i++) {
		struct call *call = prog->calls[i];

		call->unprivileged = call->unprivileged && random_percent(rng, DROP_KEPT_PERCENT);
		if (call->syscall->privileged && !call->async && random_reservoir(rng, &total, 1))
			index = i;
	}
	if (!total || !random_percent(rng, DROP_PERCENT))
		return;
	if (index && rng_one_in(rng, DROP_EARLY_ONE_IN))
		index -= 1 + random_low(rng, index);
	prog->calls[index]->unprivileged = true;
}

void generate_call_properties(struct builder *builder)
{
	maybe_make_async(builder);
	maybe_drop_privileges(builder);
}

struct prog *prog_generate_from(const struct choice_table *table, struct rng *rng,
				const struct syscall *first, size_t length)
{
	struct prog *prog = prog_new();
	struct builder builder;

	builder_init(&builder, prog, table, rng);
	insert_first_call(&builder, first, length);
	while (prog->length < MIN(disks_program_length(prog, length), WIRE_MAX_CALLS)) {
		if (rng_one_in(rng, builder.pool.result_count ? UNRELATED_ONE_IN
							      : UNRELATED_AT_START_ONE_IN))
			insert_random_call(&builder);
		else
			insert_related_call(&builder, false);
	}
	generate_call_properties(&builder);
	layout_finish(prog);
	return prog;
}

struct prog *prog_generate(const struct choice_table *table, struct rng *rng, size_t length)
{
	return prog_generate_from(table, rng, choice_table_pick(table, rng, TOPIC_ANY), length);
}

struct prog *prog_generate_call(const struct choice_table *table, struct rng *rng,
				const struct syscall *syscall)
{
	struct prog *prog = prog_new();
	struct builder builder;

	builder_init(&builder, prog, table, rng);
	builder.valid_only = true;
	builder_add_call(&builder, syscall, 0, 0);
	layout_finish(prog);
	return prog;
}
