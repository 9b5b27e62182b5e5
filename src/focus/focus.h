/* The code that --focus chooses: whole functions, each with a weight, and the way to them. */
#pragma once
#include "focus/changed_line.h"
#include "kernel/text/textmap.h"

#define FOCUS_USUAL_WEIGHT 10 /* of an option that gives none */
#define FOCUS_MOST_WEIGHT 1000
#define FOCUS_FARTHEST 4 /* calls */

struct focus;
typedef struct focus Focus;

/* A stretch of code. A function and its f.cold or f.part.0 are several, with one name. */
struct focus_part {
	const char *function, *module; /* @module is NULL in the kernel itself */
	uint32_t location, size;
	unsigned weight;
	unsigned points; /* KCOV's points in it; 0 in a kernel without them */
	bool is_implied; /* only focus_add_module() chose it, and none of the user's options */
};

/* @options ends with NULL, and is not empty. Checks the syntax, and reads patches. */
struct focus *focus_parse(const char *const *options, GError **err);
void focus_free(struct focus *focus); /* accepts NULL */

/*
 * Adds all functions of the loaded module with the name @module, before focus_resolve(). The rest
 * of the kernel then counts too, for less. Makes *@focus if it is NULL.
 */
void focus_add_module(struct focus **focus, const char *module, unsigned weight);

/* No option gave a weight, so the rest of the kernel is no signal. */
bool focus_is_exclusive(const struct focus *focus);

/*
 * Finds the code; the functions below need that. Every failure is a FAILURE_INPUT that gives the
 * fix. What the user should know is appended to @notes, which frees its strings.
 */
bool focus_resolve(struct focus *focus, const struct kernel *kernel, const GPtrArray *modules,
		   const struct textmap *map, GPtrArray *notes, GError **err);

/* Of struct focus_part, by location. */
const GArray *focus_parts(const struct focus *focus);

/* Of struct changed_line, for all patches of the focus; empty if it has none. */
const GArray *focus_changed_lines(const struct focus *focus);

/* The part that holds @location, or NULL. */
const struct focus_part *focus_part_at(const struct focus *focus, uint32_t location);

/*
 * How many direct calls lead from the function at @location to the focus: 0 inside it, up to
 * FOCUS_FARTHEST; else -1.
 */
int focus_distance(const struct focus *focus, uint32_t location);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Focus, focus_free)
