/* Writes a real program's call as one variant of the catalog, and scores how well it matches. */
#pragma once
#include "base/seen.h"
#include "catalog/catalog.h"

/* A resource that some call made. Programs name it r and its id. */
struct handle {
	const struct resource *kind;
	uint64_t value;
	unsigned id;
};

/* What matching needs to know of the earlier calls. */
struct history {
	/* The newest with that value whose kind has the same root as @wanted; or NULL. */
	const struct handle *(*find)(void *data, const struct resource *wanted, uint64_t value);
	void *data;
	GPtrArray *files; /* the paths so far, which it owns; the guest has ./fileN for each */
	unsigned next_id;
};

struct match {
	int score;
	GString *text;
	GArray *uses, *makes; /* of struct handle; a use has id 0 if nothing is known to make it */
};
typedef struct match Match;

/* In @text, the name of a use with no maker. */
#define MATCH_UNKNOWN "unknown"

/* NULL if @variant cannot stand for @call. */
struct match *match_new(const struct catalog *catalog, const struct syscall *variant,
			const struct seen_call *call, const struct history *history);
void match_free(struct match *match); /* accepts NULL */

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Match, match_free)
