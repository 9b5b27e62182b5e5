/*
 * The calls that a campaign makes: those that were chosen, less what the kernel lacks and what must
 * wait for its module or its paths. They change only when a detection ends. There is one at the
 * start, and another after the late set-up.
 */
#pragma once
#include "fuzz/calls/optional_modules.h"
#include "fuzz/run.h"
#include "prog/mutate/mutate.h"
#include "vm/transport/job.h"

struct enabled_calls;

/* What the user chose. All of it is borrowed. */
struct call_choice {
	const struct call_filter *filter;
	const struct optional_modules *modules;
	const bool *described;   /* by index, the calls of the user's descriptions; NULL if none */
	struct aliases *aliases; /* or NULL */
};

/* Starts the first detection. Takes @paths, which may be NULL. */
struct enabled_calls *enabled_calls_new(struct run *run, const struct call_choice *choice,
					struct paths *paths, GError **err);
void enabled_calls_free(struct enabled_calls *calls); /* accepts NULL */

/* Starts a detection of the calls that waited. Takes @paths, unless that is NULL. */
void enabled_calls_add_postponed(struct enabled_calls *calls, struct paths *paths);

bool enabled_calls_are_detecting(const struct enabled_calls *calls);

/* A job, or NULL if there is none for now. Each comes back, even if its guest did not finish it. */
struct job *enabled_calls_next_job(struct enabled_calls *calls);

/* Returns whether that ended a detection. Fails the run if the kernel lacks every chosen call. */
bool enabled_calls_finish_job(struct enabled_calls *calls, const struct job *job);

/* Learns which calls get their device. Give it each job that comes back. It needs no lock. */
void enabled_calls_see(struct enabled_calls *calls, const struct job *job);

/* Fails, with the causes, if the described calls were all set aside or never got their device. */
bool enabled_calls_check_described(const struct enabled_calls *calls, GError **err);

/* NULL until the first detection ends. Each detection gives another array. */
const enum call_use *enabled_calls_uses(const struct enabled_calls *calls);

size_t enabled_calls_count(const struct enabled_calls *calls); /* of those that are used */

/* For those uses; the caller frees it. */
struct choice_table *enabled_calls_new_choice_table(const struct enabled_calls *calls);

/* Whether a program can run. */
enum admission {
	ADMISSION_OLD, /* it could before the last detection too */
	ADMISSION_NEW,
	ADMISSION_LATER, /* perhaps, after the late set-up */
	ADMISSION_NEVER,
};

/* @prog is NULL for one that does not parse with today's catalog. */
enum admission enabled_calls_admission(const struct enabled_calls *calls, const struct prog *prog);
