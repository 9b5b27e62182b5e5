#include "fuzz/aim.h"

#include "fuzz/edges.h"

/* A state is worth this much more beside a focus, whose own edges are weighted up. */
#define STATE_SCALE 3

/* How far out callers still count, while a part of an exclusive focus is unreached. */
#define STILL_ON_THE_WAY 2

/*
 * Until the focus is first reached it gives no signal, and its callers stand in for it. Few
 * programs come near, so the slope is steep. Both go by distance; at 0 is all that is farther.
 */
static const unsigned approach_worth[FOCUS_FARTHEST + 1] = { 1, 64, 16, 4, 2 };
static const unsigned approach_pull[FOCUS_FARTHEST + 1] = { 1, 512, 64, 8, 2 };

/* For each unit of weight, where the rest of the kernel is no signal. */
#define EXCLUSIVE_PULL 50

struct aim {
	const struct focus *focus;
	struct states *states;
	GHashTable *unreached; /* the names of the focus's functions */
	bool reached;
};

struct aim *aim_new(const struct focus *focus, struct states *states)
{
	struct aim *aim = g_new0(struct aim, 1);

	aim->focus = focus;
	aim->states = states;
	aim->unreached = g_hash_table_new(g_str_hash, g_str_equal);
	for (size_t i = 0; focus && i < focus_parts(focus)->len; i++)
		g_hash_table_add(
			aim->unreached,
			(char *)g_array_index(focus_parts(focus), struct focus_part, i).function);
	return aim;
}

void aim_free(struct aim *aim)
{
	if (!aim)
		return;
	g_hash_table_unref(aim->unreached);
	g_free(aim);
}

bool aim_steers(const struct aim *aim)
{
	return aim->focus || aim->states;
}

bool aim_is_approaching(const struct aim *aim)
{
	return aim->focus && !aim->reached;
}

struct states *aim_states(const struct aim *aim)
{
	return aim->states;
}

static unsigned distance_of(const struct aim *aim, uint64_t edge)
{
	int distance = focus_distance(aim->focus, wire_edge_to(edge));

	return MAX(distance, 0);
}

static bool is_on_the_way(const struct aim *aim, unsigned distance)
{
	return distance && distance <= STILL_ON_THE_WAY && g_hash_table_size(aim->unreached);
}

unsigned aim_worth(const struct aim *aim, uint64_t signal)
{
	if (signal_is_state(signal))
		return states_worth(aim->states, signal) * (aim->focus ? STATE_SCALE : 1);
	if (!aim->focus)
		return 1;
	const struct focus_part *part = focus_part_at(aim->focus, wire_edge_to(signal));

	if (part)
		return aim->reached ? part->weight : part->weight * approach_worth[1];
	if (!aim->reached)
		return approach_worth[distance_of(aim, signal)];
	return !focus_is_exclusive(aim->focus) || is_on_the_way(aim, distance_of(aim, signal));
}

bool aim_cover(struct aim *aim, uint64_t edge)
{
	const struct focus_part *part =
		aim->focus ? focus_part_at(aim->focus, wire_edge_to(edge)) : NULL;
	bool first = !aim->reached;

	if (!part || !g_hash_table_remove(aim->unreached, part->function))
		return false;
	aim->reached = true;
	return first || !g_hash_table_size(aim->unreached);
}

struct nearness aim_nearness(const struct aim *aim, const GArray *signals, bool was_kept)
{
	struct nearness nearness = { 0 };

	for (size_t i = 0; aim_steers(aim) && i < signals->len; i++) {
		uint64_t signal = edges_at(signals, i);

		if (signal_is_state(signal)) {
			nearness.found_state |= was_kept || states_worth(aim->states, signal);
		} else if (aim->focus) {
			const struct focus_part *part =
				focus_part_at(aim->focus, wire_edge_to(signal));
			unsigned distance = distance_of(aim, signal);

			if (part)
				nearness.weight = MAX(nearness.weight, part->weight);
			else if (distance && (!nearness.distance || distance < nearness.distance))
				nearness.distance = distance;
		}
	}
	return nearness;
}

unsigned aim_pull(const struct aim *aim, struct nearness nearness)
{
	bool exclusive = aim->focus && focus_is_exclusive(aim->focus);
	unsigned weight = MAX(nearness.weight, nearness.found_state ? FOCUS_USUAL_WEIGHT : 0);

	if (weight)
		return exclusive ? weight * EXCLUSIVE_PULL : weight;
	if (!aim->reached)
		return approach_pull[nearness.distance];
	return exclusive && is_on_the_way(aim, nearness.distance) ? EXCLUSIVE_PULL : 1;
}
