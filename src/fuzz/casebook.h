/* A campaign's crashes: which are known, and which wait for a reproducer. Not thread-safe. */
#pragma once
#include "fuzz/hazards.h"
#include "store/store.h"

struct casebook;

enum case_state {
	CASE_OPEN,   /* it has no evidence that this run can use: the next strike gives that */
	CASE_FILING, /* a guest's thread is writing its folder */
	CASE_WAITING,
	CASE_REPRODUCING,
	CASE_CLOSED,
	CASE_IGNORED,
};

/* Lasts as long as its casebook. The first two never change. */
struct crash_case {
	char *title, *folder;
	char *title_today; /* of a stored report, whose strikes then count here; or NULL */
	enum case_state state;
	uint64_t strikes; /* in this run */
	unsigned attempts;
	bool is_slow; /* the program that was running does not give it alone */
};

/* All of it is borrowed. */
struct casebook_spec {
	struct store *store;
	GBytes *setup; /* this run's guest.json */
	const struct catalog *catalog;
	struct hazards *hazards;
	const char *const *ignored; /* patterns, ending with NULL; or NULL */
};

/* Takes up the folders of earlier runs, and so the reproductions that they left undone. */
struct casebook *casebook_new(const struct casebook_spec *spec);
void casebook_free(struct casebook *casebook); /* accepts NULL */

/* The same for one that has just been put among them. */
void casebook_take_up(struct casebook *casebook, const char *folder);

/* The case of @title, which is new if there was none. */
struct crash_case *casebook_find(struct casebook *casebook, const char *title);

/* The same for a new report, which may be of a case that was stored under an older wording. */
struct crash_case *casebook_match(struct casebook *casebook, const char *title);

/* Of the quickest waiting cases, the one that strikes most and so costs the run most; or NULL. */
struct crash_case *casebook_next(const struct casebook *casebook);

/* How many of earlier runs are left undone, as they had another kernel or other guest options. */
unsigned casebook_unsuited(const struct casebook *casebook);

/* How many cases still lack the attempt that is due to them. */
unsigned casebook_unfinished(const struct casebook *casebook);

static inline bool crash_case_is_unfinished(const struct crash_case *crash)
{
	return crash->state == CASE_FILING || crash->state == CASE_WAITING ||
	       crash->state == CASE_REPRODUCING;
}

/* Ends an attempt. If it failed, a later strike may bring better evidence, and another. */
void crash_case_attempted(struct crash_case *crash, bool reproduced);
