/*
 * What signal is worth, and which programs lead toward the focus. With no focus and no watch,
 * every edge is worth 1 and every program pulls alike.
 */
#pragma once
#include "focus/focus.h"
#include "fuzz/states.h"

struct aim;

/* Borrows both; either may be NULL. */
struct aim *aim_new(const struct focus *focus, struct states *states);
void aim_free(struct aim *aim); /* accepts NULL */

bool aim_steers(const struct aim *aim);
bool aim_is_approaching(const struct aim *aim); /* a focus that is not yet reached */
struct states *aim_states(const struct aim *aim);

/* What a new edge or state adds to the corpus; 0 if it is no signal. */
unsigned aim_worth(const struct aim *aim, uint64_t signal);

/* The corpus now covers @edge. Returns whether that changes worths and pulls. */
bool aim_cover(struct aim *aim, uint64_t edge);

/* How close a program comes to the focus. */
struct nearness {
	unsigned weight;   /* the largest of the focus that it reaches, or 0 */
	unsigned distance; /* in calls, from 1 to FOCUS_FARTHEST; 0 if it is farther */
	bool found_state;
};

/* With @was_kept, the corpus already has the states that the program found. */
struct nearness aim_nearness(const struct aim *aim, const GArray *signals, bool was_kept);

/* How many times as often as a far program to mutate one. */
unsigned aim_pull(const struct aim *aim, struct nearness nearness);
