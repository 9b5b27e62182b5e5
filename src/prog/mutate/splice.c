#include "prog/mutate/splice.h"

#include "prog/core/results.h"
#include "prog/core/walk.h"
#include "prog/generate/random.h"

/* What becomes of one of the donor's results. */
struct graft {
	uint32_t copy; /* its id in the program, once its maker has been copied */
	uint32_t own;  /* the program's result that stands in for it, or 0 */
	const struct resource *own_kind;
	bool decided;
};

struct splice {
	struct builder *builder;
	struct graft *grafts; /* by the donor's ids */
	bool rewired;
};

static uint32_t rewire(struct splice *splice, struct graft *graft, const struct type *type)
{
	struct builder *builder = splice->builder;

	if (!graft->decided && type->kind == TYPE_RESOURCE &&
	    (!graft->copy || random_percent(builder->rng, 70))) {
		graft->own = builder_find_result(builder, type->resource);
		graft->own_kind = type->resource;
	}
	graft->decided = true;
	if (graft->own && type->kind == TYPE_RESOURCE &&
	    resource_is(graft->own_kind, type->resource)) {
		splice->rewired = true;
		return graft->own;
	}
	return graft->copy;
}

static bool graft_arg(const struct place *place, void *data)
{
	struct splice *splice = data;
	struct arg *arg = place->arg;

	if (arg->uses) {
		arg->uses = rewire(splice, &splice->grafts[arg->uses], arg->type);
		if (!arg->uses)
			arg->addend = arg->divisor = 0;
	}
	if (arg->defines)
		arg->defines = splice->grafts[arg->defines].copy =
			splice->builder->prog->id_limit++;
	return true;
}

/* Removes the copied calls, from @start to @end, that were there only to make a resource. */
static void drop_idle_makers(struct builder *builder, size_t start, size_t end, uint64_t makers)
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
	g_autofree struct graft *grafts = g_new0(struct graft, donor->id_limit);
	g_autofree struct result *results = results_list(donor);
	struct splice splice = { .builder = builder, .grafts = grafts };
	size_t length = prog->length, start = length - random_low(builder->rng, length),
	       end = start;
	uint64_t donor_makers = 0, makers = 0;

	for (size_t id = 1; id < donor->id_limit; id++)
		donor_makers |= (uint64_t)(results[id].users != 0) << results[id].maker;
	builder_begin(builder, NULL, start);
	for (size_t i = 0; i < donor->length && end - start < room; i++) {
		enum call_use use = chooser_use(builder->choice_table, prog_syscall(donor, i));

		if (use == CALL_UNUSED)
			continue;

		struct call *call = call_copy(prog, donor->calls[i]);
		call->async = call->unprivileged = false;
		call->fail_nth = 0;
		call->defines = grafts[call->defines].copy = prog->id_limit++;
		walk_call(call, graft_arg, &splice);
		if (use == CALL_SUPPORTS || donor_makers >> i & 1)
			makers |= 1ull << end;
		prog_insert(prog, end++, call);
	}

	/* Without a shared resource, they can still meet in the folder or in the mappings. */
	bool may_meet =
		builder->inventory.counts[SHELF_FILES] || builder->inventory.counts[SHELF_VMAS];
	if (splice.rewired || rng_one_in(builder->rng, may_meet ? 4 : 16)) {
		drop_idle_makers(builder, start, end, makers);
		inventory_take(&builder->inventory, prog);
	} else {
		while (end > start)
			prog_remove(prog, --end);
	}
	return prog->length > length;
}
