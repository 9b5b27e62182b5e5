/* A real program's call, spelt as one variant of the catalog, and how well that variant fits. */
#pragma once
#include "base/seen.h"
#include "catalog/catalog.h"

/* A resource that some call made. Programs name it r and its id. */
struct handle {
	const struct resource *kind;
	uint64_t value;
	unsigned id;
};

/* What the spelling asks of the calls that came before. */
struct past {
	/* The newest with that value whose kind has the same root as @wanted; or NULL. */
	const struct handle *(*find)(void *data, const struct resource *wanted, uint64_t value);
	void *data;
	GPtrArray *files; /* the paths so far, which it owns; the guest has ./fileN for each */
	unsigned next_id;
};

struct likeness {
	int score;
	GString *text;
	GArray *uses, *makes; /* of struct handle; a use has id 0 if nothing is known to make it */
};
typedef struct likeness Likeness;

/* In @text, the name of a use with no maker. */
#define LIKENESS_UNKNOWN "unknown"

/* NULL if @variant cannot stand for @call. */
struct likeness *likeness_new(const struct catalog *catalog, const struct syscall *variant,
			      const struct seen_call *call, const struct past *past);
void likeness_free(struct likeness *likeness); /* accepts NULL */

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Likeness, likeness_free)
