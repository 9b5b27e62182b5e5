/* The result of a trace, from any source: the counts, and the gaps in what it could see. */
#pragma once
#include "trace/counts.h"
#include "trace/sink.h"

/* What a source can fail to see. */
enum sight {
	SIGHT_CALLS = 1 << 0,
	SIGHT_EXECS = 1 << 1,
	SIGHT_CHANGES = 1 << 2,
	SIGHT_EXIT = 1 << 3, /* the status that the command would have had */
	SIGHT_END = 1 << 4,  /* that it ran, and to its end */
	SIGHT_KINDS =
		1 << 5, /* every kind of call, though the counts of those it shows are right */
	SIGHT_ARGUMENTS = 1 << 6,
	SIGHT_ALL = (1 << 7) - 1,
	SIGHT_EVENTS = SIGHT_CALLS | SIGHT_EXECS | SIGHT_CHANGES | SIGHT_ARGUMENTS,
};

struct gap {
	unsigned hides; /* enum sight */
	char *cause;
};

#define EXIT_UNKNOWN (-1)

struct trace {
	const char *source; /* "ebpf", "ptrace" or "strace" */
	struct counts *counts;
	bool partial;    /* the calls whose count the sink does not want are left out */
	GArray *gaps;    /* struct gap */
	bool launched;   /* it shows the command from its start */
	int exit_status; /* as a shell gives it */
	/* What was seen to be submitted to io_uring. A source that cannot look leaves both false.
	 */
	bool ring_epoll_ctl, ring_other;
	/* Why strace would not have shown a slot's calls, in text that lasts; or NULL. */
	const char *left_out[SLOT_COUNT];
};
typedef struct trace Trace;

struct trace *trace_new(void);
void trace_free(struct trace *trace);

/* A cause may hold untrusted bytes. Only the first few causes of a kind are kept. */
void trace_add_gap(struct trace *trace, unsigned hides, const char *format, ...)
	G_GNUC_PRINTF(3, 4);

/* The first cause that hides any of @sight, or NULL. */
const char *trace_gap(const struct trace *trace, unsigned sight);

/* A status from wait(), as a shell gives it. */
int trace_exit_status(int wait_status);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Trace, trace_free)
