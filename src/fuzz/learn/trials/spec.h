/* What a learner is to learn, and where its crashes go. */
#pragma once
#include "focus/focus.h"
#include "store/store.h"
#include "vm/machine.h"

/* All of it is borrowed. */
struct learner_spec {
	const char *name;
	struct machine *machine;
	struct focus *code;         /* the driver's own; the learner resolves it */
	const char *const *modules; /* the driver's, by name; empty if it is built in */

	/* The catalog that the description is to be added to, and how that was loaded. */
	const struct catalog *base;
	bool has_builtin;
	const char *const *paths;

	/* Crashes go to *@store. If that is NULL, the first one opens it in @workdir. */
	struct store **store;
	const char *workdir;
	const char *const *ignored; /* this and the next are as in struct known_crashes_spec */
	GHashTable *hits;
	bool stops_at_crash;
	bool is_alone; /* no campaign follows, to file a crash that came as a module loaded */

	uint64_t random_seed;
	void (*say)(const char *message, void *data);
	void *say_data;
};
