/* What every source is asked for, and where its events go. */
#pragma once
#include "arch/abi.h"
#include "base/seen.h"
#include "trace/event.h"
#include "trace/want.h"

/* A live tracer calls these on its own thread, one at a time. */
struct sink {
	uint8_t wants[SLOT_COUNT]; /* enum want */
	/* NULL, or the inodes whose writes are events, as GSIZE_TO_POINTER(). */
	GHashTable *followed;
	/* After the call, with its result. */
	void (*notice)(void *data, const struct event *event);
	/*
	 * Before the call, or NULL to let all through. @event is NULL if the call is none. @call is
	 * NULL if only the event is in question, as for the execve that starts the command.
	 */
	bool (*refuses)(void *data, const char *call, const struct event *event);
	/* After a process has ended, with its status as wait() gives it; or NULL. Logs do not. */
	void (*ended)(void *data, const struct process *process, int status);
	void *data;
	struct witness witness; /* of each counted call; eBPF tells it nothing */
};

/* Adds to what is wanted of @call, on every entry. */
void sink_want(struct sink *sink, const char *call, unsigned want);

/* Adds WANT_EVENT for the calls of each action that is a bit of @actions. */
void sink_want_actions(struct sink *sink, unsigned actions);

/* What is wanted of the call of that name. */
unsigned sink_wants(const struct sink *sink, const char *call);

/*
 * Whether an ACTION_WRITE can matter: it names an address, or goes to netlink, to a datagram socket
 * of IP, to a followed inode, or to what the source cannot tell. A tracer that would have to stop
 * the program may pass over descriptors 0 to 2 while no inode is followed.
 */
bool sink_follows(const struct sink *sink, const struct event *event);
