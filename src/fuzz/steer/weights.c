#include "fuzz/steer/weights.h"

#include "fuzz/signal_set.h"

/* Until the focus is first reached it gives no signal, and its callers stand in for it. */
static const unsigned approach_weight[FOCUS_FARTHEST + 1] = FOCUS_APPROACH_WEIGHTS;
static const unsigned approach_energy[FOCUS_FARTHEST + 1] = FOCUS_APPROACH_ENERGIES;

struct weights {
	const struct focus *focus;
	struct states *states;
	GHashTable *unreached; /* the names of the focus's functions */
	bool reached;
};

struct weights *weights_new(const struct focus *focus, struct states *states)
{
	struct weights *weights = g_new0(struct weights, 1);

	weights->focus = focus;
	weights->states = states;
	weights->unreached = g_hash_table_new(g_str_hash, g_str_equal);
	for (size_t i = 0; focus && i < focus_parts(focus)->len; i++)
		g_hash_table_add(
			weights->unreached,
			(char *)g_array_index(focus_parts(focus), struct focus_part, i).function);
	return weights;
}

void weights_free(struct weights *weights)
{
	if (!weights)
		return;
	g_hash_table_unref(weights->unreached);
	g_free(weights);
}

bool weights_are_steered(const struct weights *weights)
{
	return weights->focus || weights->states;
}

bool weights_await_focus(const struct weights *weights)
{
	return weights->focus && !weights->reached;
}

struct states *weights_states(const struct weights *weights)
{
	return weights->states;
}

static unsigned distance_of(const struct weights *weights, uint64_t edge)
{
	int distance = focus_distance(weights->focus, wire_edge_to(edge));

	return MAX(distance, 0);
}

static bool is_on_the_way(const struct weights *weights, unsigned distance)
{
	return distance && distance <= FOCUS_CALLER_DISTANCE &&
	       g_hash_table_size(weights->unreached);
}

unsigned signal_weight(const struct weights *weights, uint64_t signal)
{
	if (signal_is_state(signal))
		return states_gain(weights->states, signal) *
		       (weights->focus ? FOCUS_STATE_SCALE : 1);
	if (!weights->focus)
		return 1;
	const struct focus_part *part = focus_part_at(weights->focus, wire_edge_to(signal));

	if (part)
		return weights->reached ? part->weight : part->weight * approach_weight[1];
	if (!weights->reached)
		return approach_weight[distance_of(weights, signal)];
	return !focus_is_exclusive(weights->focus) ||
	       is_on_the_way(weights, distance_of(weights, signal));
}

bool weights_cover(struct weights *weights, uint64_t edge)
{
	const struct focus_part *part =
		weights->focus ? focus_part_at(weights->focus, wire_edge_to(edge)) : NULL;
	bool first = !weights->reached;

	if (!part || !g_hash_table_remove(weights->unreached, part->function))
		return false;
	weights->reached = true;
	return first || !g_hash_table_size(weights->unreached);
}

struct proximity weights_proximity(const struct weights *weights, const GArray *signals,
				   bool was_kept)
{
	struct proximity proximity = { 0 };

	for (size_t i = 0; weights_are_steered(weights) && i < signals->len; i++) {
		uint64_t signal = signal_set_at(signals, i);

		if (signal_is_state(signal)) {
			proximity.found_state |= was_kept || states_gain(weights->states, signal);
		} else if (weights->focus) {
			const struct focus_part *part =
				focus_part_at(weights->focus, wire_edge_to(signal));
			unsigned distance = distance_of(weights, signal);

			if (part)
				proximity.weight = MAX(proximity.weight, part->weight);
			else if (distance && (!proximity.distance || distance < proximity.distance))
				proximity.distance = distance;
		}
	}
	return proximity;
}

unsigned parent_energy(const struct weights *weights, struct proximity proximity)
{
	bool exclusive = weights->focus && focus_is_exclusive(weights->focus);
	unsigned weight = MAX(proximity.weight, proximity.found_state ? FOCUS_USUAL_WEIGHT : 0);

	if (weight)
		return exclusive ? weight * FOCUS_EXCLUSIVE_ENERGY : weight;
	if (!weights->reached)
		return approach_energy[proximity.distance];
	return exclusive && is_on_the_way(weights, proximity.distance) ? FOCUS_EXCLUSIVE_ENERGY : 1;
}
