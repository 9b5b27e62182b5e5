/* Which calls got the device that they need in this run, and why the others did not. */
#pragma once
#include "vm/transport/job.h"

#define DEVICES_UNKNOWN_CAUSE "the kernel lacks the chosen calls, or the calls that they depend on"

struct devices;

struct devices *devices_new(const struct catalog *catalog);
void devices_free(struct devices *devices); /* accepts NULL */

/* @job may have been cut short. */
void devices_see(struct devices *devices, const struct job *job);

/* Each goes by a call's index. */
struct devices_question {
	const bool *asked;   /* the calls that it is about */
	const bool *in_use;  /* for generated programs, now or after the late set-up */
	const bool *lacking; /* in the kernel */
};

/*
 * NULL if one of the calls that are asked about has what it needs, or may yet get it. Else the
 * causes, as clauses with semicolons between, which the caller frees.
 */
char *devices_why_none(const struct devices *devices, const struct devices_question *question);

/* Whether a program has made the call. */
bool devices_has_seen(const struct devices *devices, size_t call);
