/* Tries, in a call's arguments, the values that the kernel compared something with. */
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

struct hinter;
typedef struct hinter Hinter;

/*
 * For the call at @index of @prog, which is copied. NULL if none of @comparisons fits anywhere. No
 * argument gets a value that its description rules out.
 */
struct hinter *hinter_new(const struct prog *prog, size_t index, const GArray *comparisons);
void hinter_free(struct hinter *hinter); /* accepts NULL */

/*
 * The calls that lead up to it, and then copies of it with one change each, to about @length calls.
 * The rarest values come first. NULL when all are tried.
 */
struct prog *hinter_next(struct hinter *hinter, size_t length);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Hinter, hinter_free)
