/*
 * How a focus and watches steer the search, as two numbers: the weight of a piece of signal, and
 * the energy of a corpus program. With no focus and no watch, both are always 1.
 */
#pragma once
#include "focus/focus.h"
#include "fuzz/steer/states.h"

struct weights;

/* Borrows both; either may be NULL. */
struct weights *weights_new(const struct focus *focus, struct states *states);
void weights_free(struct weights *weights); /* accepts NULL */

bool weights_are_steered(const struct weights *weights);
bool weights_await_focus(const struct weights *weights); /* there is one, and it is not reached */
struct states *weights_states(const struct weights *weights);

/* What a new edge or state adds to the corpus; 0 if it is no signal. */
unsigned signal_weight(const struct weights *weights, uint64_t signal);

/* The corpus now covers @edge. Returns whether that changes weights and energies. */
bool weights_cover(struct weights *weights, uint64_t edge);

/* How close a program comes to the focus. */
struct proximity {
	unsigned weight;   /* the highest among the parts of the focus that it reaches, or 0 */
	unsigned distance; /* in calls, from 1 to FOCUS_FARTHEST; 0 if it is farther */
	bool found_state;
};

/* With @was_kept, the corpus already has the states that the program found. */
struct proximity weights_proximity(const struct weights *weights, const GArray *signals,
				   bool was_kept);

/* How many times as often as a distant program this one is drawn as a parent. */
unsigned parent_energy(const struct weights *weights, struct proximity proximity);
