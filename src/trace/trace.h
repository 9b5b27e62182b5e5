/* What every source is asked for, and what it hands back. */
#pragma once
#include "abi/slot.h"
#include "base/seen.h"
#include "trace/counts.h"

/* Where events go. A live tracer calls these on its own thread, one at a time. */
struct sink {
	unsigned actions; /* a bit for each enum action that is wanted */
	/* The slots that need no count. A tracer may leave them out, if that is cheaper. */
	bool uncounted[SLOT_COUNT];
	/* After the call, with its result. */
	void (*notice)(void *data, const struct event *event);
	/*
	 * Before the call, or NULL to let all through. @event is NULL if the call is none. @call is
	 * NULL if only the event is in question, as for the execve that starts the command.
	 */
	bool (*refuses)(void *data, const char *call, const struct event *event);
	void *data;
	struct witness witness; /* of each counted call; eBPF tells it nothing */
};

/* What a source can fail to see. */
enum sight {
	SIGHT_CALLS = 1 << 0,
	SIGHT_EXECS = 1 << 1,
	SIGHT_CHANGES = 1 << 2,
	SIGHT_EXIT = 1 << 3, /* the status that the command would have had */
	SIGHT_END = 1 << 4,  /* that it ran, and to its end */
	SIGHT_KINDS =
		1 << 5, /* every kind of call, though the counts of those it shows are right */
	SIGHT_ALL = (1 << 6) - 1,
	SIGHT_EVENTS = SIGHT_CALLS | SIGHT_EXECS | SIGHT_CHANGES,
};

struct gap {
	unsigned hides; /* enum sight */
	char *cause;
};

#define EXIT_UNKNOWN (-1)

struct trace {
	const char *source; /* "ebpf", "ptrace" or "strace" */
	struct counts *counts;
	bool partial;    /* the sink's uncounted calls are left out */
	GArray *gaps;    /* struct gap */
	bool launched;   /* it shows the command from its start */
	int exit_status; /* as a shell gives it */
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
