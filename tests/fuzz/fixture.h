/* A run with a store of its own, and no guest. */
#pragma once
#include "base/folder.h"
#include "fuzz/corpus/corpus.h"

struct fixture {
	struct run run;
	int stop;
	GString *said; /* a line for each message */
	FolderDraft *folder;
	struct catalog *catalog;
	uint8_t *filter;
	struct weights *weights; /* with no focus and no watch */
	bool by_blocks;          /* for its corpus */
};
typedef struct fixture Fixture;

/* @descriptions is the whole catalog, or NULL for the built-in one. */
struct fixture *fixture_new(const char *descriptions);
void fixture_free(struct fixture *fixture);

struct prog *fixture_parse(const struct fixture *fixture, const char *text);
struct corpus *fixture_new_corpus(const struct fixture *fixture);

/* The texts of the stored programs, each followed by @separator. */
char *fixture_stored(const struct fixture *fixture, const char *separator);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Fixture, fixture_free)
