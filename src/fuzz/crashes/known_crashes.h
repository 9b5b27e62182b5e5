/* A campaign's crashes: which are known, and which wait for a reproducer. Not thread-safe. */
#pragma once
#include "fuzz/calls/avoided_calls.h"
#include "fuzz/tuning.h"
#include "store/store.h"
#include "vm/machine.h"

struct known_crashes;

enum known_state {
	KNOWN_OPEN,   /* it has no folder that this run can use; the next hit writes one */
	KNOWN_FILING, /* a guest's thread is writing its folder */
	KNOWN_WAITING,
	KNOWN_REPRODUCING,
	KNOWN_CLOSED,
	KNOWN_IGNORED,
};

/* Lasts as long as the list. The first two never change. */
struct known_crash {
	char *title, *folder;
	char *title_today; /* what its stored report would be titled now; or NULL */
	enum known_state state;
	uint64_t hits; /* in this run */
	unsigned attempts;
	bool is_slow; /* the program that was running does not reproduce it alone */
	bool was_tried_on_base, is_on_trial, is_on_base;
};

/* All of it is borrowed. */
struct known_crashes_spec {
	struct store *store;
	const struct machine *machine;
	const struct catalog *catalog;
	struct avoided_calls *avoided;
	const char *const *ignored; /* patterns, ending with NULL; or NULL */
	GHashTable *hits;           /* by title, from earlier in this run; or NULL */
};

/* Loads the folders of earlier runs, and so the reproductions that they left undone. */
struct known_crashes *known_crashes_new(const struct known_crashes_spec *spec);
void known_crashes_free(struct known_crashes *known); /* accepts NULL */

/* Brings the spec's hits up to date, but for those that are ignored. */
void known_crashes_save_hits(const struct known_crashes *known);

/* Has the calls of its reproducer avoided, if @crash has one. @now is on the run's clock. */
void known_crashes_avoid(struct known_crashes *known, const struct known_crash *crash, double now);

/* Loads one more folder, which has just been added. */
void known_crashes_load(struct known_crashes *known, const char *folder);

/* The crash with @title, which is new if there was none. */
struct known_crash *known_crashes_find(struct known_crashes *known, const char *title);

/* The same for a new report, which may be of a crash that was stored under an older wording. */
struct known_crash *known_crashes_match(struct known_crashes *known, const char *title);

/* All of them, of struct known_crash. */
const GPtrArray *known_crashes_all(const struct known_crashes *known);

/* Of the quickest waiting crashes, the one that happens most and so costs the run most; or NULL. */
struct known_crash *known_crashes_next(const struct known_crashes *known);

/* How many of earlier runs are left undone, as they had another kernel or other guest options. */
unsigned known_crashes_unsuited(const struct known_crashes *known);

/* How many crashes still wait for an attempt at a reproducer, or are in one. */
unsigned known_crashes_unfinished(const struct known_crashes *known);

static inline bool known_crash_is_unfinished(const struct known_crash *crash)
{
	return crash->state == KNOWN_FILING || crash->state == KNOWN_WAITING ||
	       crash->state == KNOWN_REPRODUCING;
}

/* Ends an attempt. If it failed, a later hit may bring better programs, and a new attempt. */
void known_crash_attempted(struct known_crash *crash, bool reproduced);
