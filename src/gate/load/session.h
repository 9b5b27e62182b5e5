/* One watching of a program: the trace, the load, and the wait for the end. It judges nothing. */
#pragma once
#include "gate/policy/policy.h"
#include "trace/live.h"

/* What to watch: @logs, or else the process @attach, or else @command. */
struct subject {
	char **logs;
	unsigned attach;
	char **command; /* with @attach, it makes the load, and may be NULL */
	enum tracer_choice tracer;
	bool divert;     /* the command's stdout goes to stderr */
	unsigned rounds; /* of load, if there is any */
	struct witness witness;
	void (*say)(const char *format, ...) G_GNUC_PRINTF(1, 2);
};

struct session {
	struct trace *trace;
	GArray *rounds;      /* struct round; at least one */
	bool has_status;     /* there was a command, and it was left to end by itself */
	bool loaded;         /* by the policy's HTTP load */
	uint64_t sent;       /* requests of that load */
	bool shared_accepts; /* several processes took its connections */
	bool had_io_uring;   /* when it was attached to */
	char *load_fault;    /* why the first of them was not served, or the load command failed */
};
typedef struct session Session;

/*
 * Fails only for a bad log. What else goes wrong is a gap in the trace. For a live subject,
 * SIGINT and SIGTERM end the watching, and stay blocked afterwards.
 */
struct session *session_run(const struct policy *policy, const struct subject *subject,
			    const struct sink *sink, GError **err);
void session_free(struct session *session);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Session, session_free)
