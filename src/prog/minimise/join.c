#include "prog/minimise/join.h"

#include "prog/core/layout.h"
#include "prog/core/results.h"
#include "prog/core/walk.h"

static bool shift_ids(const struct place *place, void *data)
{
	const uint32_t shift = *(const uint32_t *)data;
	struct arg *arg = place->arg;

	arg->uses += arg->uses ? shift : 0;
	arg->defines += arg->defines ? shift : 0;
	return true;
}

struct prog *prog_join(const struct prog *first, const struct prog *second)
{
	const size_t length = first->length + second->length;
	uint32_t shift = first->id_limit;

	if (length > WIRE_MAX_CALLS)
		return NULL;

	g_autoptr(Prog) prog = prog_clone(first);
	for (size_t i = 0; i < second->length; i++) {
		struct call *call = call_copy(prog, second->calls[i]);

		call->defines += shift;
		walk_call(call, shift_ids, &shift);
		prog_insert(prog, prog->length, call);
	}
	prog->id_limit = shift + second->id_limit;
	layout_finish(prog);
	return prog->length == length ? g_steal_pointer(&prog) : NULL;
}

struct replacement {
	uint32_t from, to;
};

static bool replace_use(const struct place *place, void *data)
{
	const struct replacement *replacement = data;

	if (place->arg->uses == replacement->from)
		place->arg->uses = replacement->to;
	return true;
}

struct prog *prog_reuse_result(const struct prog *prog, size_t index)
{
	const struct call *call = prog->calls[index];
	size_t after = index;

	while (after && prog->calls[after - 1]->syscall != call->syscall)
		after--;
	if (!after || !call->syscall->ret)
		return NULL;

	struct prog *copy = prog_clone(prog);
	walk_prog(copy, replace_use,
		  &(struct replacement){ call->defines, prog->calls[after - 1]->defines });
	prog_remove(copy, index);
	results_relink(copy);
	return copy;
}
