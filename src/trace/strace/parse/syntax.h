/* Splits a line of strace, under any of its output options. Nothing here keeps state. */
#pragma once
#include "arch/arch.h"
#include "trace/event.h"

#define STRACE_ARGUMENTS 6
#define STRACE_LARGEST_PID (1 << 22)

struct span {
	const char *start, *end;
};

struct strace_call {
	struct span arguments[STRACE_ARGUMENTS]; /* empty past the last */
	const char *result;                      /* what follows " = " */
};

/*
 * Skips the pid, times, call number, instruction pointer and context before a line's content.
 * Fills @process as far as they tell, and says in @bare_pid whether the pid stood as it does in
 * a file written with -o.
 */
const char *strace_skip_leader(const char *line, struct process *process, bool *bare_pid);

/* Copies the name at @text, which @end must follow. Returns what comes after that, or NULL. */
const char *strace_read_name(const char *text, const char *end, char name[ABI_NAME_SIZE]);

/* Splits what follows a call's "(". Fails unless it ends in ") = " and a result. */
bool strace_split_call(const char *text, struct strace_call *call);

/* The next item of a list in brackets, from @at, which moves on. Fails after the last. */
bool strace_next_item(const char **at, struct span *item);

/* What follows "NAME=" in the struct at @text; NULL if it is no struct, or has no such field. */
const char *strace_find_field(const char *text, const char *name);

/* A descriptor's number or a process's id, or -1 if @text is neither. */
int strace_read_id(const char *text);

/* The result of a call that returned, with what -y adds to it. */
struct span strace_result_span(const struct strace_call *call);

/* The errno of a result; 0 if the call succeeded or never returned. */
int strace_error(const char *result);

/* The bytes of a quoted text, for the caller to free; NULL if @text is none. @cut may be NULL. */
GString *strace_read_bytes(const char *text, bool *cut);
char *strace_read_text(const char *text, bool *cut);
char *strace_read_whole_text(const char *text); /* NULL also if it is cut */

/* As much of @text as fits, with its escapes undone. */
void strace_unescape(struct span text, char *buffer, size_t size);

/* The path that -y gives for a descriptor, as a place's base. */
char *strace_read_fd_path(struct span descriptor);

/* Spells a logged name as the live tracers do: strace may have known only its number. */
const char *strace_settle_name(const char *name, bool compat, char *spare);
