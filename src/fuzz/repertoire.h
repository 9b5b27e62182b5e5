/*
 * The calls that a campaign makes: those that were chosen, less what the kernel lacks and what must
 * wait for its module or its paths. It changes only when a probe ends.
 */
#pragma once
#include "fuzz/spares.h"
#include "fuzz/voice.h"
#include "prog/mutate/mutate.h"
#include "vm/transport/job.h"

struct repertoire;

/* Starts the first probe. Takes @paths, which may be NULL, and borrows the rest. */
struct repertoire *repertoire_new(const struct catalog *catalog, const struct call_filter *filter,
				  const struct spares *spares, struct paths *paths, GError **err);
void repertoire_free(struct repertoire *repertoire); /* accepts NULL */

/* Starts a probe of the calls that waited. Takes @paths, unless that is NULL. */
void repertoire_widen(struct repertoire *repertoire, struct paths *paths);

/* A job, or NULL if there is none for now. Each comes back, even if its guest did not finish it. */
struct job *repertoire_next_probe(struct repertoire *repertoire);

/* Sets @settled if that was a probe's last. Fails if the kernel lacks every chosen call. */
bool repertoire_finish_probe(struct repertoire *repertoire, const struct job *job, bool *settled,
			     GError **err);

/* Learns which calls get their device. Give it each job that has run, before anything else. */
void repertoire_see(struct repertoire *repertoire, const struct job *job);

/* As search_check_described(). */
bool repertoire_check_described(const struct repertoire *repertoire, const bool *described,
				GError **err);

/* These hold from the end of one probe to that of the next. */
const enum call_use *repertoire_uses(const struct repertoire *repertoire);
struct choice_table *repertoire_chooser(const struct repertoire *repertoire);
void repertoire_say(const struct repertoire *repertoire, struct voice voice);

/* Whether a program can run. */
enum admission {
	ADMISSION_OLD, /* it could before the last probe too */
	ADMISSION_NEW,
	ADMISSION_LATER, /* perhaps, after the widening */
	ADMISSION_NEVER,
};
enum admission repertoire_admission(const struct repertoire *repertoire, const struct prog *prog);
