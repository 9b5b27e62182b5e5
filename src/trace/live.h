/* Traces a process and all that descend from it, with the cheapest tracer that can. */
#pragma once
#include "trace/trace.h"

enum tracer_choice {
	TRACER_AUTO,
	TRACER_EBPF,
	TRACER_PTRACE
};
extern const char *const tracer_names[]; /* ends with NULL */

struct live_request {
	enum tracer_choice tracer;
	char *const *command; /* to launch; or NULL, and: */
	int attach;
	bool divert; /* the command's stdout goes to stderr */
};

struct live;
typedef struct live Live;

/*
 * Returns once the attach is confirmed, or the command has started. @sink and @trace belong to the
 * tracer until live_stop(). Failures are FAILURE_CANNOT_RUN.
 */
struct live *live_start(const struct live_request *request, const struct sink *sink,
			struct trace *trace, GError **err);

/* Lets go of an attached process, and kills what is left of a launched one. Accepts NULL. */
void live_stop(struct live *live);

/* Waits up to @us for every process to end, and says whether they have. */
bool live_wait(struct live *live, int64_t us);

/* Whether the launched command itself has ended. */
bool live_command_ended(struct live *live);

/* The counts so far; the caller frees them. The events of those that returned were delivered. */
struct counts *live_counts(struct live *live);

/* The ids, as ints, of the traced processes that have not ended, and maybe of their threads. */
GArray *live_processes(struct live *live);

/* The next calls are samples again. */
void live_resample(struct live *live);

/* Signals the launched command, or if it has ended, all that it left. */
void live_signal(struct live *live, int number);

/* Whether @tracer works for this user on this machine; if not, @err says what to do. */
bool live_try(enum tracer_choice tracer, GError **err);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Live, live_stop)
