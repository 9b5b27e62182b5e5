/*
 * Learns how much guest time programs take. A few calls cost fifty times the rest (they wait for
 * RCU, patch the kernel's text or need a new worker), and would otherwise be most of a run.
 */
#pragma once
#include "fuzz/tuning.h"
#include "vm/transport/job.h"

struct costs;

struct costs *costs_new(const struct catalog *catalog);
void costs_free(struct costs *costs); /* accepts NULL */

/* The guest time that a finished job took, in ticks. */
double costs_of_job(const struct job *job);

void costs_learn(struct costs *costs, const struct job *job);

/* What a job takes on average; 0 before the first. */
double costs_usual(const struct costs *costs);

/* How many times the usual @prog is expected to take. */
double costs_predict(const struct costs *costs, const struct prog *prog);

/* The same, by the usual of slow programs. */
double costs_predict_among_slow(const struct costs *costs, const struct prog *prog);

/* What the call with this @index adds to a program, in jobs that are not slow. */
double costs_of_call(const struct costs *costs, size_t index);

/* Whether @prog is of the kind that mounts a disk, plays a device or builds a network. */
bool costs_is_slow(const struct costs *costs, const struct prog *prog);
