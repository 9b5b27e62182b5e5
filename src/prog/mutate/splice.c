#include "prog/mutate/splice.h"

#include "prog/core/any.h"
#include "prog/core/results.h"
#include "prog/core/walk.h"
#include "prog/generate/disks.h"

/* What becomes of one of the donor's results. */
struct mapping {
	uint32_t copy; /* its id in the program, once its maker has been copied */
	uint32_t own;  /* the program's result that stands in for it, or 0 */
	const struct resource *own_kind;
	bool decided;
};

struct splice {
	struct builder *builder;
	struct mapping *mappings;     /* by the donor's ids */
	const struct result *results; /* the donor's */
	bool rewired;
};

static uint32_t rewire(struct splice *splice, const struct arg *arg)
{
	struct builder *builder = splice->builder;
	struct mapping *mapping = &splice->mappings[arg->uses];
	const struct resource *wanted =
		type_wanted_kind(arg->type, splice->results[arg->uses].resource);

	if (!mapping->decided && wanted &&
	    (!mapping->copy || random_percent(builder->rng, SPLICE_REWIRE_PERCENT))) {
		mapping->own = builder_find_result(builder, wanted, false);
		mapping->own_kind = wanted;
	}
	mapping->decided = true;
	if (mapping->own && wanted && resource_is(mapping->own_kind, wanted)) {
		splice->rewired = true;
		return mapping->own;
	}
	return mapping->copy;
}

static bool map_arg(const struct place *place, void *data)
{
	struct splice *splice = data;
	struct arg *arg = place->arg;

	if (arg->uses) {
		arg->uses = rewire(splice, arg);
		if (!arg->uses)
			arg->addend = arg->divisor = 0;
	}
	if (arg->defines)
		arg->defines = splice->mappings[arg->defines].copy =
			splice->builder->prog->id_limit++;
	return true;
}

/* Removes the copied calls, from @start to @end, that were there only to make a resource. */
static void drop_unused_makers(struct builder *builder, size_t start, size_t end, uint64_t makers)
{
	for (size_t i = end; i-- > start;) {
		if (!(makers >> i & 1))
			continue;

		g_autofree struct result *results = results_list(builder->prog);
		bool used = false;

		for (size_t id = 1; id < builder->prog->id_limit; id++)
			used |= results[id].maker == i && results[id].users;
		if (!used)
			prog_remove(builder->prog, i);
	}
}

bool splice_donor(struct builder *builder, const struct prog *donor, size_t room)
{
	struct prog *prog = builder->prog;
	g_autofree struct mapping *mappings = g_new0(struct mapping, donor->id_limit);
	g_autofree struct result *results = results_list(donor);
	struct splice splice = { .builder = builder, .mappings = mappings, .results = results };
	size_t length = prog->length, start = length - random_low(builder->rng, length),
	       end = start;
	uint64_t donor_makers = 0, makers = 0;

	for (size_t id = 1; id < donor->id_limit; id++)
		donor_makers |= (uint64_t)(results[id].users != 0) << results[id].maker;
	builder_begin(builder, NULL, start);
	for (size_t i = 0; i < donor->length && end - start < room; i++) {
		enum call_use use = choice_table_use(builder->table, prog_syscall(donor, i));

		if (use == CALL_UNUSED || !disks_accept_call(builder, prog_syscall(donor, i)))
			continue;

		struct call *call = call_copy(prog, donor->calls[i]);
		call->async = call->unprivileged = false;
		call->fail_nth = call->hold = 0;
		call->defines = mappings[call->defines].copy = prog->id_limit++;
		walk_call(call, map_arg, &splice);
		if (use == CALL_SUPPORTS || donor_makers >> i & 1)
			makers |= 1ull << end;
		prog_insert(prog, end++, call);
	}

	/* Without a shared resource, they can still meet in the folder or in the mappings. */
	bool may_meet = builder->pool.counts[POOL_FILES] || builder->pool.counts[POOL_VMAS];
	if (splice.rewired || disks_find_mount(prog) >= 0 ||
	    rng_one_in(builder->rng, may_meet ? SPLICE_NEARBY_ONE_IN : SPLICE_APART_ONE_IN)) {
		drop_unused_makers(builder, start, end, makers);
		value_pool_rebuild(&builder->pool, prog);
	} else {
		while (end > start)
			prog_remove(prog, --end);
	}
	return prog->length > length;
}
