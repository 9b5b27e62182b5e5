/* Decides what guests run next, and learns from what comes back. Not thread-safe. */
#pragma once
#include "fuzz/hazards.h"
#include "fuzz/spares.h"
#include "fuzz/strategies.h"

struct search;

/* All of it is borrowed. */
struct search_spec {
	const struct catalog *catalog;
	const struct call_filter *calls;
	const struct spares *spares;
	const GPtrArray *seeds; /* of struct prog */
	bool uses_workloads;
	uint64_t seed;
	struct store *store;
	struct voice voice;
	const bool *described; /* by index, the calls of the user's descriptions; NULL if none */
};

/* What the search works on. It takes @paths, which may be NULL, and borrows the rest. */
struct search_ground {
	const struct machine_facts *facts;
	uint8_t *filter; /* NULL if the guests give no coverage */
	struct block_namer namer;
	struct aim *aim;
	struct paths *paths;
};

struct search *search_new(const struct search_spec *spec, const struct search_ground *ground,
			  GError **err);
void search_free(struct search *search); /* accepts NULL */

/* Whether it knows which calls the kernel has, and is making programs of them. */
bool search_has_begun(const struct search *search);

/* Whether it goes on from earlier runs with all of their programs, and sets none aside. */
bool search_goes_on(const struct search *search);

/* Fails, with the causes, if the described calls were all set aside or never got their device. */
bool search_check_described(const struct search *search, GError **err);

/* From now on, guests have the spare modules too. Takes @paths, unless that is NULL. */
void search_widen(struct search *search, const struct machine_facts *facts, struct paths *paths);

/* A program of another campaign, as in fuzz/foreign.h. It runs as a seed does. */
void search_add_foreign(struct search *search, const char *text);
size_t search_foreign_count(const struct search *search); /* that are yet to run */

/* Appends a struct strategy_count for each strategy that has run. */
void search_count_strategies(const struct search *search, GArray *counts);

/* Where one guest is in its rounds of the sentinel calls. Starts as all zeros. */
struct patrol {
	size_t next_sentinel;
	unsigned jobs_until_round;
};

/* The next job for the guest of @patrol, or NULL if there is none until others come back. */
struct job *search_next(struct search *search, struct patrol *patrol, const struct hazards *hazards,
			double seconds);

/* Whether @job is a program of the campaign, and not just a look at what the kernel has. */
bool search_counts(const struct job *job);

enum job_fate {
	JOB_FINISHED,
	JOB_LOST,      /* its guest died while it ran: it is not tried again */
	JOB_UNTOUCHED, /* its guest died before it began */
};

/* Takes a job back. Fails if the kernel turns out to lack every chosen call. */
bool search_take_back(struct search *search, struct job *job, enum job_fate fate, GError **err);
