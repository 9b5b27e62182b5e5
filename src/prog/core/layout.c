#include "prog/core/layout.h"

#include "base/order.h"
#include "prog/core/arg.h"
#include "prog/core/lengths.h"
#include "prog/core/limits.h"
#include "prog/core/results.h"
#include "prog/core/walk.h"

struct range {
	uint64_t start, end;
};

struct layout {
	uint64_t next, limit;
	GArray *taken; /* of struct range, by their start */
	size_t passed; /* ranges that are behind @next */
	const struct call *overflow;
};

/* An empty pointee still gets an address of its own. */
static uint64_t footprint(const struct arg *pointer)
{
	uint64_t size = arg_size(pointer->children);

	return MAX(size, 1);
}

/* The room on each side of a pointee that is kept for a canary. */
static uint64_t margin(const struct arg *pointer)
{
	return arg_has_output(pointer->children) ? WIRE_CANARY_SIZE : 0;
}

static void place_pointee(struct layout *layout, const struct place *place)
{
	struct arg *pointer = place->arg;
	uint64_t size = footprint(pointer), align = MAX(pointer->children->type->align, 8);

	/* Direct I/O takes whole sectors only from an aligned address. */
	if (size % 512 == 0)
		align = MAX(align, size % WIRE_PAGE_SIZE ? 512 : WIRE_PAGE_SIZE);

	uint64_t gap = margin(pointer), start = round_up(layout->next + gap, align);
	for (; layout->taken && layout->passed < layout->taken->len; layout->passed++) {
		const struct range *range =
			&g_array_index(layout->taken, struct range, layout->passed);

		if (start + size + gap <= range->start)
			break;
		start = round_up(MAX(start, range->end + gap), align);
	}
	pointer->value = start;
	pointer->automatic = false;
	layout->next = start + size + gap;
	if (start + size > layout->limit && !layout->overflow)
		layout->overflow = place->call;
}

static bool note_taken(const struct place *place, void *data)
{
	const struct arg *arg = place->arg;
	struct range range = { arg->value, arg->value };

	if (arg->type->kind == TYPE_VMA)
		range.end += arg->size;
	else if (arg_has_pointee(arg) && !arg->automatic)
		range.end += footprint(arg);
	if (range.end > range.start)
		g_array_append_vals(data, &range, 1);
	return true;
}

static int compare_starts(const void *a, const void *b)
{
	const struct range *left = a, *right = b;

	return ORDER(left->start, right->start);
}

static bool place_automatic(const struct place *place, void *data)
{
	if (arg_has_pointee(place->arg) && place->arg->automatic)
		place_pointee(data, place);
	return true;
}

const struct call *layout_automatic(struct prog *prog)
{
	g_autoptr(GArray) taken = g_array_new(false, false, sizeof(struct range));
	struct layout layout = { .limit = WIRE_DATA_SIZE, .taken = taken };

	walk_prog(prog, note_taken, taken);
	g_array_sort(taken, compare_starts);
	walk_prog(prog, place_automatic, &layout);
	return layout.overflow;
}

static bool pack(const struct place *place, void *data)
{
	struct layout *layout = data;
	struct arg *arg = place->arg;

	if (!arg_has_pointee(arg) ||
	    (arg->value >= WIRE_MAPPING_OFFSET && arg->value + footprint(arg) <= WIRE_DATA_SIZE))
		return true;
	place_pointee(layout, place);
	/* The next try must not take it for one that a seed put among the mappings. */
	if (layout->overflow)
		arg->value = 0;
	return true;
}

static bool is_complete(const struct arg *arg)
{
	const struct type *type = arg->type;

	if (type->kind == TYPE_STRUCT)
		return arg->count == type->record.count;
	if (type->kind == TYPE_ARRAY)
		return arg->count >= type_fewest(type);
	return type->kind != TYPE_BUFFER || arg->size >= type_fewest(type);
}

static bool find_incomplete(const struct place *place, void *data)
{
	bool *found = data;

	*found |= !is_complete(place->arg);
	return true;
}

static bool drop_pointee(const struct place *place, void *data G_GNUC_UNUSED)
{
	if (arg_has_pointee(place->arg))
		arg_set_special(place->arg, 0);
	return true;
}

static void drop_pointees(struct call *call)
{
	walk_call(call, drop_pointee, NULL);
	lengths_fix(call);
}

void layout_finish(struct prog *prog)
{
	for (size_t i = 0; prog->exhausted && i < prog->length; i++) {
		bool incomplete = false;

		walk_call(prog->calls[i], find_incomplete, &incomplete);
		if (incomplete)
			drop_pointees(prog->calls[i]);
	}
	prog->exhausted = false;

	for (;;) {
		struct layout layout = { .limit = WIRE_MAPPING_OFFSET };

		results_relink(prog);
		walk_prog(prog, pack, &layout);
		if (!layout.overflow && !limits_check(prog))
			return;
		if (prog->length > 1)
			prog_remove(prog, prog->length - 1);
		else
			drop_pointees(prog->calls[0]);
	}
}
