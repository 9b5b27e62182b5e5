/* Decides what guests run next, and learns from what comes back. Not thread-safe. */
#pragma once
#include "fuzz/corpus.h"
#include "fuzz/hazards.h"
#include "prog/selection.h"
#include "vm/job.h"

struct search;

/* How many calls a generated or mutated program aims for. */
#define SEARCH_PROGRAM_LENGTH 8

/* All of it is borrowed. */
struct search_spec {
	const struct catalog *catalog;
	const struct call_filter *calls;
	const GPtrArray *seeds; /* of struct prog */
	bool uses_workloads;
	uint64_t seed;
	struct store *store;
	struct voice voice;
};

/* @filter is NULL if the guests give no coverage. Borrows @aim. */
struct search *search_new(const struct search_spec *spec, uint8_t *filter, struct block_namer namer,
			  struct aim *aim, GError **err);
void search_free(struct search *search); /* accepts NULL */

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
