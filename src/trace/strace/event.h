/* Reads an event from the arguments that strace printed. */
#pragma once
#include "trace/strace/syntax.h"

/* The folder that a log's first process started in, which only -y tells. */
#define STRACE_FIRST_FOLDER "."

/*
 * NULL if the call is no event after all. @cwd may be NULL, and @call's result is NULL if the call
 * never returned.
 */
struct event *strace_event(const char *name, const struct shape *shape,
			   const struct strace_call *call, const char *cwd);

/* The working folder after a chdir or fchdir that succeeded, or NULL; the caller frees it. */
char *strace_new_folder(const struct strace_call *call, const char *cwd);

/* The flags that we know among those of @text, as names or as numbers. */
uint32_t strace_flags(struct span text);
