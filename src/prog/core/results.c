#include "prog/core/results.h"

#include "prog/core/arg.h"
#include "prog/core/walk.h"

struct listing {
	struct result *results;
	size_t index;
};

static bool list_arg(const struct place *place, void *data)
{
	const struct listing *listing = data;
	const struct arg *arg = place->arg;

	if (arg->uses)
		listing->results[arg->uses].users |= 1ull << listing->index;
	if (arg->defines) {
		listing->results[arg->defines].resource = arg_defined_kind(arg);
		listing->results[arg->defines].maker = listing->index;
	}
	return true;
}

struct result *results_list(const struct prog *prog)
{
	struct listing listing = { .results = g_new0(struct result, prog->id_limit) };

	for (; listing.index < prog->length; listing.index++) {
		const struct call *call = prog->calls[listing.index];
		struct result *result = &listing.results[call->defines];

		result->resource = call->syscall->ret ? call->syscall->ret->resource : NULL;
		result->maker = listing.index;
		walk_call(call, list_arg, &listing);
	}
	return listing.results;
}

struct relinking {
	uint32_t *new_ids;
	uint32_t next;
};

static bool relink_arg(const struct place *place, void *data)
{
	struct relinking *relinking = data;
	struct arg *arg = place->arg;

	if (arg->uses) {
		arg->uses = relinking->new_ids[arg->uses];
		if (!arg->uses || arg->uses >= place->call->defines)
			arg_set_number(arg, type_default(arg->type));
	}
	if (arg->defines)
		arg->defines = relinking->new_ids[arg->defines] = relinking->next++;
	return true;
}

void results_relink(struct prog *prog)
{
	g_autofree uint32_t *new_ids = g_new0(uint32_t, prog->id_limit);
	struct relinking relinking = { .new_ids = new_ids, .next = 1 };

	for (size_t i = 0; i < prog->length; i++) {
		struct call *call = prog->calls[i];

		call->defines = new_ids[call->defines] = relinking.next++;
		walk_call(call, relink_arg, &relinking);
	}
	prog->id_limit = relinking.next;
}

static bool renew_arg(const struct place *place, void *data)
{
	struct prog *prog = data;

	if (place->arg->defines)
		place->arg->defines = prog->id_limit++;
	return true;
}

void results_renew(struct prog *prog, struct call *call)
{
	call->defines = prog->id_limit++;
	walk_call(call, renew_arg, prog);
}
