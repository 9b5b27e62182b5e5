/* Makes events of the call that a thread is held in, by reading its memory and /proc. */
#pragma once
#include "trace/reader/caller.h"
#include "trace/sink.h"

struct reader;

struct reader *reader_new(const struct sink *sink);
void reader_free(struct reader *reader); /* accepts NULL */

/* The next calls are samples again. */
void reader_resample(struct reader *reader);

/*
 * At its entry: the events that the sink wants of it, or NULL for none, as for an open for reading.
 * The caller unrefs the array. Only sendmmsg gives more than one.
 */
GPtrArray *reader_enter(struct reader *reader, const struct held_call *call);

/* For when they are needed before the call returns: adds all that is known by now. */
void reader_describe(struct reader *reader, const struct held_call *call, GPtrArray *events);

/* At its exit, with what it returned. It may take events out. @events may be NULL. */
void reader_leave(struct reader *reader, const struct held_call *call, GPtrArray *events,
		  int64_t result);

/* In place of that, if it never returns, or not while we trace. It may have had its effect. */
void reader_abandon(struct reader *reader, GPtrArray *events);

/* Whether a write to descriptor @fd of @caller would be an event. */
bool reader_follows(struct reader *reader, struct caller *caller, int fd);
