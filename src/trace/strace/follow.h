/* Applies each call of a log: counts it, sends its event, and updates its thread's state. */
#pragma once
#include "trace/strace/tasks/descriptor_calls.h"
#include "trace/strace/tasks/tasks.h"
#include "trace/trace.h"

struct follower;
struct finished_call;

/* What is looked up once for each name. */
struct call_kind {
	struct count *count;
	const struct shape *shape;
	unsigned wants, samples;
	descriptor_call_fn *follow_descriptors;
	void (*follow_task)(struct follower *follower, struct task *task,
			    const struct finished_call *finished); /* or NULL */
};

/* Borrows all three. */
struct follower *follower_new(const struct sink *sink, struct trace *trace, struct tasks *tasks);
void follower_free(struct follower *follower);

/* Delivers the events that are still held back. */
void follower_finish(struct follower *follower);

/* NULL if no call of that name has begun. */
struct call_kind *follower_find(const struct follower *follower, const char *name);
struct call_kind *follower_add(struct follower *follower, const char *name);

/* @text is what follows the call's "(" on its first line. */
void follower_begin(struct follower *follower, struct task *task, struct call_kind *kind,
		    const char *text);

/* @call's result is NULL if it never returned. A 32-bit call is kept from the witness. */
void follower_complete(struct follower *follower, struct task *task, struct call_kind *kind,
		       const struct strace_call *call, bool compat);

/* The log says that @task has ended, with a status as wait() gives it. */
void follower_end(struct follower *follower, struct task *task, int wait_status);

/* A frame of -k is the last call's, until follower_end_stack(). */
void follower_add_frame(struct follower *follower, const char *text);
void follower_end_stack(struct follower *follower);
