/* Turns the lines of strace logs into counts and events. Tables are not its job. */
#pragma once
#include "trace/trace.h"

struct strace_calls;
typedef struct strace_calls StraceCalls;

struct strace_calls *strace_calls_new(const struct sink *sink, struct trace *trace);
void strace_calls_free(struct strace_calls *calls);

/* @path is borrowed until the next file. @pid is the one in its name, or 0. */
void strace_calls_begin_file(struct strace_calls *calls, const char *path, int pid);

/* A line that is not blank, which may be changed. Returns whether it is strace's. */
bool strace_calls_offer(struct strace_calls *calls, char *line, size_t number);

/* Whether the file has had a call so far. */
bool strace_calls_any(const struct strace_calls *calls);

/* Whether strace said in the file that it attached to one thread, and to no more. */
bool strace_calls_lone_attach(const struct strace_calls *calls);

/* Fails with FAILURE_INPUT if the log has more names or threads than we keep. */
bool strace_calls_check_limits(const struct strace_calls *calls, GError **err);

/* Adds a gap if the file stops short. A table shows that strace itself ended in good order. */
void strace_calls_end_file(struct strace_calls *calls, bool had_table);

void strace_calls_finish(struct strace_calls *calls);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(StraceCalls, strace_calls_free)
