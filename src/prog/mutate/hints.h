/* Comparison hints: tries in a call's arguments the values that the kernel compared with. */
#pragma once
#include "prog/core/prog.h"

struct comparison {
	uint64_t wanted, seen;
	uint8_t size;  /* in bytes */
	bool has_seen; /* else any argument may be the one that was compared */
};

/* From 0, for a value that mutation soon hits by itself, to 3 for one that it never would. */
unsigned comparison_rarity(const struct comparison *comparison);

/* Whether the call at @index has an argument that a hint could go in. */
bool call_takes_hints(const struct prog *prog, size_t index);

struct call_hints;
typedef struct call_hints CallHints;

/*
 * For the call at @index of @prog, which is copied. NULL if none of @comparisons fits anywhere. No
 * argument gets a value that its description rules out.
 */
struct call_hints *call_hints_new(const struct prog *prog, size_t index, const GArray *comparisons);
void call_hints_free(struct call_hints *hints); /* accepts NULL */

/*
 * The calls that lead up to it, and then copies of it with one change each, to about @length calls.
 * The rarest values come first. NULL when all are tried.
 */
struct prog *call_hints_next(struct call_hints *hints, size_t length);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CallHints, call_hints_free)
