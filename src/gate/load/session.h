/* What one run gave: its trace, its rounds of load, and how it ended. It holds no verdict. */
#pragma once
#include "gate/load/server.h"
#include "gate/output/samples.h"
#include "gate/policy/policy.h"

/* What to trace: @logs, or else the process @attach, or else @command. */
struct subject {
	char **logs;
	unsigned attach;
	char **command; /* with @attach, it makes the load, and may be NULL */
	enum tracer_choice tracer;
	bool divert; /* the command's stdout goes to stderr */
	/*
	 * Every call is counted. A load that counts its requests is run once to warm up and then
	 * several times, and after any load the server is traced while it is idle.
	 */
	bool recording;
	double idle; /* for so many seconds; 0 for as long as seems needed */
	struct witness witness;
	void (*say)(const char *format, ...) G_GNUC_PRINTF(1, 2);
};

/* The requests of the HTTP load, in all of its rounds. */
struct tally {
	uint64_t sent;        /* or given up, after timeouts */
	uint64_t answered;    /* in full, and with success */
	uint64_t served;      /* of those, by a traced process */
	uint64_t connections; /* that they were served on */
	bool taken;           /* a traced process took any connection, or left one waiting */
	char *fault;          /* why the first of them was not answered */
};

struct session {
	const struct policy *policy;
	const struct subject *subject;
	struct trace *trace;
	struct samples *samples;
	GArray *rounds;        /* struct round; at least one, and more only for a recording */
	unsigned warm_ups;     /* rounds before those */
	struct round warm_up;  /* one of them; its counts are NULL if there was none */
	struct round idle;     /* of a recording; its counts are NULL if there was no load */
	int64_t long_sleep_us; /* the longest sleep of a thread that was not waited out */
	bool has_status;       /* there was a command, and it was left to end by itself */
	bool http_load;        /* the gate sent the requests itself */
	struct tally tally;
	bool command_load; /* there was a load command */
	int load_status;   /* its first that is not 0 */
	char *load_fault;  /* why it did not run */

	GArray *crashes;      /* struct crash */
	bool server_ended;    /* or it stopped listening, before the load was over */
	bool took_no_part;    /* in a load of the user's own */
	bool shared_accepts;  /* several processes took connections */
	bool had_io_uring;    /* when it was attached to */
	bool had_polled_ring; /* which takes work with no call */
};
typedef struct session Session;

/* An empty one, which borrows @policy and @subject. */
struct session *session_new(const struct policy *policy, const struct subject *subject);
void session_free(struct session *session);

static inline struct round *session_round(const struct session *session, unsigned index)
{
	return &g_array_index(session->rounds, struct round, index);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Session, session_free)
