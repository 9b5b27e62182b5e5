/*
 * Decides what a guest runs next, and hands each result back to the source of its job. The table
 * `sources` in scheduler.c is the whole pipeline. It knows nothing of guests, and is not
 * thread-safe.
 */
#pragma once
#include "fuzz/calls/avoided_calls.h"
#include "fuzz/corpus/corpus.h"
#include "fuzz/corpus/hints.h"
#include "fuzz/corpus/imports.h"
#include "fuzz/schedule/sentinels.h"

struct scheduler;

/* All of it is borrowed. */
struct scheduler_spec {
	struct run *run;
	struct enabled_calls *calls;
	const struct avoided_calls *avoided;
	struct imports *imports;
	const GPtrArray *seeds; /* of struct prog */
	bool uses_workloads;
	bool has_all_calls; /* the user chose none */
	uint64_t random_seed;

	struct corpus *corpus; /* NULL without coverage */
	struct hints *hints;   /* NULL if there are no comparisons to be had */
	bool is_steered, is_watched, injects_faults;
};

struct scheduler *scheduler_new(const struct scheduler_spec *spec);
void scheduler_free(struct scheduler *scheduler); /* accepts NULL */

/* The next job for the guest of @round, or NULL if there is none until others come back. */
struct job *scheduler_next(struct scheduler *scheduler, struct sentinel_round *round);

enum job_fate {
	JOB_FINISHED,
	JOB_LOST,      /* its guest died while it ran, so it is not tried again */
	JOB_UNTOUCHED, /* its guest died before it began */
};

/* Takes a job back. Fails the run if the kernel turns out to lack every chosen call. */
void scheduler_finish(struct scheduler *scheduler, struct job *job, enum job_fate fate);

/* Whether @job counts as a program of the campaign, unlike a detection or a sentinel. */
bool scheduler_counts(const struct job *job);

/* Whether it has loaded the programs of earlier runs, and set none aside. */
bool scheduler_has_all_stored(const struct scheduler *scheduler);

/* Appends a struct strategy_count for each strategy that has run. */
void scheduler_count_strategies(const struct scheduler *scheduler, GArray *counts);
