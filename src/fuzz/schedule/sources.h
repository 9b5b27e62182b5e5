/* The sources of jobs, and the state that they work on. Only this folder includes it. */
#pragma once
#include "fuzz/schedule/budgets.h"
#include "fuzz/schedule/check_jobs.h"
#include "fuzz/schedule/scheduler.h"
#include "fuzz/schedule/sentinels.h"
#include "fuzz/search/search.h"

struct scheduler {
	struct scheduler_spec spec;
	struct rng rng;
	struct triage *triage;            /* NULL without coverage */
	GQueue retries, seeds, workloads; /* of struct job */
	bool knows_calls;                 /* the first detection is over */
	size_t set_aside;                 /* stored programs */
	struct search_totals totals;
	unsigned swept; /* as in struct check_jobs */
	GPtrArray *locals;
};

struct local_scheduler {
	struct scheduler *shared;
	struct rng rng;
	struct costs *costs;
	struct hints *hints; /* or NULL */
	struct search *search;
	struct sentinels sentinels;
	struct reloads reloads;
	struct check_jobs check_jobs;
	struct triage_budget triage_budget;
	struct workload_budget workload_budget;

	/* As of the last refresh. */
	const enum call_use *uses;         /* NULL until the kernel's calls are known, */
	struct choice_table *choice_table; /* as is this */
	unsigned waiting;                  /* a bit for each shared source that had jobs */
	bool measures_stored;
};

/* Where a job came from, and so what is done with its result. */
struct job_source {
	/* A source that has this is shared, and its @next and @done are called with the lock. */
	bool (*is_waiting)(const struct scheduler *s);
	bool (*is_due)(struct local_scheduler *local);      /* NULL means always */
	struct job *(*next)(struct local_scheduler *local); /* NULL lets the next source try */
	void (*done)(struct local_scheduler *local, const struct job *job, enum job_fate fate);
	unsigned flags;
};

enum {
	SOURCE_EARLY = 1,   /* it is asked even before the kernel's calls are known */
	SOURCE_COUNTED = 2, /* its jobs are the campaign's programs, and their time is accounted */
	SOURCE_RETRIED = 4, /* a job that never began goes to another guest, and is not made anew */
	SOURCE_TRIAGE = 8,  /* its time comes from triage's budget */
	SOURCE_SEARCHES = 16, /* its slow programs are held to their share */
	SOURCE_CHECKS = 32,   /* its time comes from the checks' share */
};

/* They are asked in this order, and the first that has a job gives it. The last row is zeros. */
extern const struct job_source job_sources[];
