/* Decides at which calls ptrace stops a program, and what it needs of each for its own sake. */
#pragma once
#include "trace/reader/reader.h"

/* Comes with the stops that our filter asks for. */
#define STOPS_MARK 0x7472

/* What a call can change of that which the tracer keeps in mind. */
enum alters {
	ALTERS_CALLER = 1 << 0,  /* the thread's name or namespaces */
	ALTERS_FILTERS = 1 << 1, /* its seccomp filters */
	ALTERS_STREAMS = 1 << 2, /* descriptors 0 to 2 */
	ALTERS_BY_COPY = 1 << 3, /* and there it puts a copy of its first argument */
};

struct stops {
	bool counted[SLOT_COUNT];
	uint8_t alters[SLOT_COUNT];
	bool passes_streams;   /* the filter lets writes to descriptors 0 to 2 through */
	bool any_other_filter; /* some thread has installed one */
};

/* Fills @stops. Returns the filter for the command, or NULL if it is to stop at every call. */
GArray *stops_plan(struct stops *stops, const struct sink *sink, bool launched);

/* At the entry of @call: whether it may change something that calls for a stop at its exit. */
bool stops_need_result(const struct stops *stops, struct reader *reader,
		       const struct held_call *call);

/* Whether our filter would miss calls of this thread's, so that it must stop at every one. */
bool stops_need_all(const struct stops *stops, struct reader *reader, struct caller *caller);

/* What @call has changed, as enum alters. */
unsigned stops_note_result(struct stops *stops, const struct held_call *call, int64_t result);
