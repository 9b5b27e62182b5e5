#include "prog/core/limits.h"

#include "prog/core/arg.h"
#include "prog/core/results.h"
#include "prog/core/walk.h"
#include "wire/ack.h"

G_STATIC_ASSERT(WIRE_MAX_PROGRAM_SIZE == 256 << 10 && WIRE_MAX_SLOTS == 256); /* in messages */

struct measure {
	uint64_t wire_size;
	size_t values;
	unsigned depth;
};

static size_t call_size(const struct syscall *syscall)
{
	return sizeof(struct wire_call) + syscall->arg_count * sizeof(struct wire_value) +
	       (syscall->netlink_send ? round_up(sizeof(struct wire_want_ack), 8) : 0);
}

static bool measure_arg(const struct place *place, void *data)
{
	struct measure *measure = data;
	const struct arg *arg = place->arg;

	measure->values++;
	measure->depth = MAX(measure->depth, place->depth);
	if (arg_has_pointee(arg) && arg_has_input(arg->children))
		measure->wire_size +=
			sizeof(struct wire_data) + round_up(arg_size(arg->children), 8);
	/* At most: a call's canaries share one operation. */
	if (arg_has_pointee(arg) && arg_has_output(arg->children))
		measure->wire_size +=
			round_up(sizeof(struct wire_canaries) + 2 * sizeof(uint32_t), 8);
	if (arg->uses && place->in_memory)
		measure->wire_size += sizeof(struct wire_patch);
	return true;
}

const char *limits_check(const struct prog *prog)
{
	g_autofree struct result *results = results_list(prog);
	struct measure measure = { .wire_size = sizeof(struct wire_program) };
	size_t slots = 0;

	for (size_t i = 0; i < prog->length; i++)
		measure.wire_size += call_size(prog->calls[i]->syscall);
	walk_prog(prog, measure_arg, &measure);
	for (size_t id = 1; id < prog->id_limit; id++) {
		if (!result_needs_slot(&results[id]))
			continue;
		slots++;
		measure.wire_size += sizeof(struct wire_fetch);
		if (results[id].resource && results[id].resource->cleanup)
			measure.wire_size += call_size(results[id].resource->cleanup);
	}

	if (measure.wire_size > WIRE_MAX_PROGRAM_SIZE)
		return LIMIT_TOO_LARGE;
	if (measure.values > LIMIT_VALUES)
		return "the program has more than " G_STRINGIFY(LIMIT_VALUES) " values";
	if (measure.depth > LIMIT_DEPTH)
		return LIMIT_TOO_DEEP;
	if (slots >= WIRE_MAX_SLOTS)
		return "the program keeps more than 255 results";
	return NULL;
}
