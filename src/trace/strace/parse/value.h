/* The numbers that strace prints as names, flags and macros, in any style of -X. */
#pragma once
#include "trace/strace/parse/syntax.h"

/* Stands for a pointer that strace printed the target of. All that is known is that it is one. */
#define STRACE_SOME_POINTER 0xfffff000U

/* Fails if a part cannot be read, and then @value has the other parts. */
bool strace_read_number(const char *text, uint64_t *value);

/* The same, of a field of the struct at @text. @value is 0 if there is no such field. */
bool strace_read_field(const char *text, const char *name, uint64_t *value);

/* A process's id as strace sees it, if a comment of --pidns-translation gives that; else 0. */
int strace_translated_pid(const char *text);
