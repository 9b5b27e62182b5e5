#include "report/coverage/reach.h"

#include "arch/arch.h"

#include <stdlib.h>
#include <string.h>

#define NOWHERE (-1)

/* An instruction. Its successors are indices, or NOWHERE. */
struct step {
	uint32_t offset, size;
	int64_t target; /* an offset */
	enum arch_flow flow;
	int next[2];
	bool leaves; /* the function, or may */
	bool is_point, is_recorded;
	bool is_open; /* a run can go from here to a recorded point, or out, past no other point */
	enum reach reach;
	int seen_from; /* the start of the last search that came by, plus one */
	int place;     /* on that search's way, or NOWHERE */
};

struct graph {
	struct step *steps;
	int count;
};

static int compare_with_step(const void *offset, const void *item)
{
	const struct step *step = item;
	int64_t distance = *(const int64_t *)offset - step->offset;

	return distance < 0 ? -1 : distance >= step->size;
}

static struct step *step_at(const struct graph *graph, int64_t offset)
{
	return graph->count ? bsearch(&offset, graph->steps, graph->count, sizeof(struct step),
				      compare_with_step)
			    : NULL;
}

static struct graph decode(const struct reach_function *function)
{
	GArray *steps = g_array_new(false, false, sizeof(struct step));
	struct arch_instruction in;

	for (uint32_t at = 0; arch_decode(function->code + at, function->size - at, &in);
	     at += in.size) {
		struct step step = { .offset = at,
				     .size = in.size,
				     .target = (int64_t)at + in.size + in.distance,
				     .flow = in.flow,
				     .reach = REACH_MISSED };

		step.is_point = in.flow == FLOW_CALL && function->is_point &&
				function->is_point(at + in.size, step.target, function->data);
		/* In a module, a target in another section is left for the loader to fill in. */
		if (in.is_unrelocated)
			step.target = NOWHERE;
		/* At the start it is the place of ftrace's call. */
		if (in.flow == FLOW_PATCHABLE && steps->len < 2)
			step.flow = FLOW_NEXT;
		g_array_append_val(steps, step);
	}
	int count = steps->len;
	return (struct graph){ (struct step *)g_array_free(steps, false), count };
}

static bool falls_through(const struct step *step)
{
	return step->flow != FLOW_JUMP && step->flow != FLOW_LEAVE && step->flow != FLOW_FILLER;
}

static void link_steps(struct graph *graph)
{
	for (int i = 0; i < graph->count; i++) {
		struct step *step = &graph->steps[i];
		bool jumps = step->flow == FLOW_JUMP || step->flow == FLOW_BRANCH;
		const struct step *target = jumps ? step_at(graph, step->target) : NULL;

		step->next[0] = falls_through(step) && i + 1 < graph->count ? i + 1 : NOWHERE;
		step->next[1] = target ? target - graph->steps : NOWHERE;
		step->leaves = step->flow == FLOW_LEAVE || (jumps && !target);
	}
}

static void raise_to(struct step *step, enum reach reach)
{
	step->reach = MAX(step->reach, reach);
}

/* Up to the first place where it could have gone elsewhere. */
static void run_straight(struct graph *graph, int start)
{
	enum reach reach = REACH_RAN;

	for (int i = start; i < graph->count; i++) {
		struct step *step = &graph->steps[i];

		if (i != start && (step->is_point || step->is_recorded))
			return;
		raise_to(step, reach);
		if (step->flow == FLOW_PATCHABLE)
			reach = REACH_UNSURE;
		else if (step->flow != FLOW_NEXT && step->flow != FLOW_CALL)
			return;
	}
}

/* Whether a run that is about to execute step @index can have been one of ours. */
static bool is_possible(const struct graph *graph, int index)
{
	const struct step *step = index == NOWHERE ? NULL : &graph->steps[index];

	return step && (step->is_point ? step->is_recorded : step->is_open);
}

static void find_open_steps(struct graph *graph)
{
	for (bool changed = true; changed;) {
		changed = false;
		for (int i = graph->count - 1; i >= 0; i--) {
			struct step *step = &graph->steps[i];

			if (!step->is_open && (step->leaves || is_possible(graph, step->next[0]) ||
					       is_possible(graph, step->next[1])))
				changed = step->is_open = true;
		}
	}
}

static bool can_end(const struct graph *graph, const struct step *step)
{
	for (int side = 0; side < 2; side++)
		if (is_possible(graph, step->next[side]) && graph->steps[step->next[side]].is_point)
			return true;
	return step->leaves;
}

/* The step on @side of @from, unless it is impossible or a point. */
static struct step *onward(const struct graph *graph, const struct step *from, int side)
{
	struct step *step =
		is_possible(graph, from->next[side]) ? &graph->steps[from->next[side]] : NULL;

	return step && !step->is_point ? step : NULL;
}

/* Any one way from @start to an end, with each step's place set. Those it tried are off the way. */
static GPtrArray *find_way(const struct graph *graph, int start)
{
	GPtrArray *way = g_ptr_array_new();

	for (struct step *step = &graph->steps[start]; step;) {
		struct step *unseen = NULL;

		if (step->seen_from != start + 1) {
			step->seen_from = start + 1;
			step->place = way->len;
			g_ptr_array_add(way, step);
		}
		if (can_end(graph, step))
			break;
		for (int side = 0; side < 2 && !unseen; side++)
			if ((unseen = onward(graph, step, side)) && unseen->seen_from == start + 1)
				unseen = NULL;
		if (!unseen) {
			step->place = NOWHERE;
			g_ptr_array_remove_index(way, way->len - 1);
		}
		step = unseen ? unseen : way->len ? way->pdata[way->len - 1] : NULL;
	}
	return way;
}

/* The furthest place on the way that a run can get to from @from, by steps that are off it. */
static int furthest_detour(const struct graph *graph, struct step *from, int start)
{
	g_autoptr(GPtrArray) pending = g_ptr_array_new();
	int furthest = 0;

	g_ptr_array_add(pending, from);
	while (pending->len) {
		struct step *step = g_ptr_array_steal_index_fast(pending, pending->len - 1);

		raise_to(step, REACH_UNSURE);
		if (can_end(graph, step))
			furthest = G_MAXINT;
		for (int side = 0; side < 2; side++) {
			struct step *next = onward(graph, step, side);

			if (!next || next->seen_from == -(start + 1))
				continue;
			if (next->seen_from == start + 1 && next->place != NOWHERE) {
				furthest = MAX(furthest, next->place);
			} else {
				next->seen_from = -(start + 1);
				g_ptr_array_add(pending, next);
			}
		}
	}
	return furthest;
}

/*
 * Branches lie between two points too: those of sanitizers, and those to blocks too small to get a
 * point. What ran for sure is what no possible run from @start can get around.
 */
static void run_to_next_point(struct graph *graph, int start)
{
	g_autoptr(GPtrArray) way = find_way(graph, start);
	int furthest = 0;

	for (int place = 0; place < (int)way->len; place++) {
		if (furthest <= place)
			raise_to(way->pdata[place], REACH_RAN);
		int detour = furthest_detour(graph, way->pdata[place], start);

		furthest = MAX(furthest, detour);
	}
}

static uint8_t *mark_bytes(const struct graph *graph, uint32_t size)
{
	uint8_t *marks = g_malloc0(size);

	for (int i = 0; i < graph->count; i++) {
		const struct step *step = &graph->steps[i];
		bool joined = i && step->reach == REACH_RAN && falls_through(step - 1) &&
			      step[-1].reach != REACH_RAN;

		memset(marks + step->offset, joined ? REACH_JOINED : step->reach, step->size);
	}
	return marks;
}

uint8_t *reach_find(const struct reach_function *function)
{
	struct graph graph = decode(function);
	G_GNUC_UNUSED g_autofree struct step *steps = graph.steps;
	bool by_points = function->is_point, has_point = false, entered = false;

	for (size_t i = 0; function->blocks && i < function->blocks->len; i++) {
		int64_t offset = g_array_index(function->blocks, uint32_t, i);
		struct step *step = step_at(&graph, offset - by_points);

		if (step)
			entered = step->is_recorded = true;
	}
	for (int i = 0; i < graph.count; i++)
		has_point |= graph.steps[i].is_point;
	if (by_points && !has_point && !entered)
		return g_malloc0(function->size);
	if (by_points && entered) {
		link_steps(&graph);
		find_open_steps(&graph);
	}
	for (int i = 0; i < graph.count; i++) {
		const struct step *step = &graph.steps[i];

		if (!step->is_recorded &&
		    !(i == 0 && entered && function->has_entry && !step->is_point))
			continue;
		run_straight(&graph, i);
		if (by_points)
			run_to_next_point(&graph, i);
	}
	return mark_bytes(&graph, function->size);
}
