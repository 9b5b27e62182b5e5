/*
 * Runs the learner's programs in its own guest, and waits for them. A crash is filed, and the rest
 * go on in a new guest. Once the session has failed, nothing is run.
 */
#pragma once
#include "fuzz/learn/trials/session.h"
#include "prog/core/tree.h"

/* What came of one call. */
struct reply {
	bool returned;
	int error;
	int64_t value;
	unsigned blocks; /* that it ran near the driver */
};

/* A job for @prog, which it takes and lays out. */
struct job *trial_new(struct prog *prog);

/* An array that frees its jobs. */
GPtrArray *trials_new(void);
void trials_run(struct session *session, GPtrArray *jobs);

/* Runs one job, and returns it. */
struct job *trial_run(struct session *session, struct job *job);

struct reply trial_reply(const struct session *session, const struct job *job, size_t index);

static inline struct reply trial_last_reply(const struct session *session, const struct job *job)
{
	return trial_reply(session, job, prog_length(job->prog) - 1);
}

/* Whether a call got further with @one than with @other. */
bool reply_is_better(struct reply one, struct reply other);

/* The paths under @folder after @prog, which it takes. The caller frees them; there may be none. */
char **trial_list(struct session *session, struct prog *prog, const char *folder);

/* How often @syscall has cost a guest or a worker, and whether it has had too much of the time. */
unsigned trials_count_crashes(const struct session *session, const struct syscall *syscall);
bool trials_are_slowed_by(const struct session *session, const struct syscall *syscall);

/* The next trial gets a clean guest. The second first waits for a crash that may still come. */
void trials_end_guest(struct session *session);
void trials_settle(struct session *session);
