/*
 * Decides what a guest runs next, and hands each result back to the source of its job. The table in
 * sources.c is the whole pipeline. It knows nothing of guests.
 *
 * The run's lock guards the scheduler. Each guest's thread also has a local scheduler, with its own
 * search, so a program that finds nothing is made and dropped without that lock.
 */
#pragma once
#include "fuzz/calls/avoided_calls.h"
#include "fuzz/corpus/corpus.h"
#include "fuzz/corpus/hints.h"
#include "fuzz/corpus/imports.h"
#include "fuzz/schedule/reloads.h"

struct scheduler;
struct local_scheduler;

/* All of it is borrowed. */
struct scheduler_spec {
	struct run *run;
	struct enabled_calls *calls;
	struct avoided_calls *avoided;
	struct imports *imports;
	const GPtrArray *seeds; /* of struct prog */
	struct reload_spec reloads;
	bool uses_workloads;
	bool is_broad; /* it has all calls, and is not steered */
	uint64_t random_seed;

	struct corpus *corpus; /* NULL without coverage */
	bool has_comparisons;  /* for hints */
	bool is_steered, is_watched, injects_faults;
	unsigned checks; /* enum wire_check: those that run on the chosen code */
};

struct scheduler *scheduler_new(const struct scheduler_spec *spec);
void scheduler_free(struct scheduler *scheduler); /* accepts NULL */

/* It is freed with @scheduler. */
struct local_scheduler *scheduler_add_local(struct scheduler *scheduler);

/* Tells @local of the work that other threads have left, and the scheduler of its counts. */
void scheduler_refresh(struct local_scheduler *local);

/* Whether it has loaded the programs of earlier runs, and set none aside. */
bool scheduler_has_all_stored(const struct scheduler *scheduler);

/* Appends a struct strategy_count for each strategy that has run. */
void scheduler_count_strategies(const struct scheduler *scheduler, GArray *counts);

/* Call the rest unlocked. @operands is as for hints_read_from(). */
void scheduler_begin_guest(struct local_scheduler *local, const struct operands *operands);

/* The next job, or NULL if there is none until others come back. */
struct job *scheduler_next(struct local_scheduler *local);

enum job_fate {
	JOB_FINISHED,
	JOB_LOST,      /* its guest died while it ran, so it is not tried again */
	JOB_UNTOUCHED, /* its guest died before it began */
};

/* Takes a job back. Fails the run if the kernel turns out to lack every chosen call. */
void scheduler_finish(struct local_scheduler *local, struct job *job, enum job_fate fate);

/* Whether @job counts as a program of the campaign, unlike a detection or a sentinel. */
bool scheduler_counts(const struct job *job);
