/* The frames of the stack traces in a report, as each architecture and decoder prints them. */
#pragma once
#include <glib.h>
#include <stdbool.h>

struct frame {
	char *function; /* without a compiler's suffix */
	char *module;   /* or NULL */
	bool is_rip;    /* where an exception or an interrupt came */
};

/* Whether @line is a frame, sure or not. */
bool frames_is_frame(const char *line);

/* Whether @line opens the stack of the fault. @neighbour is the line before it or after it. */
bool frames_is_heading(const char *line, const char *neighbour);

/* Whether @line has the address at which the kernel was interrupted. */
bool frames_is_rip(const char *line);

/* The function of the place that @text starts with, such as "f.cold+0x1/0x9"; or NULL. */
char *frames_function(const char *text);

/* The function's name for a @symbol that has no offset. */
char *frames_plain_name(const char *symbol);

/* Each of these returns a new array of struct frame, innermost first. @lines end with NULL. */

/* The stack of the fault. Other stacks, such as a lock's history, may come before it. */
GArray *frames_of_fault(char *const *lines);

/* The first run of frames. If @first is given, it is a place that comes before them. */
GArray *frames_of_run(char *const *lines, const char *first);

static inline const struct frame *frame_at(const GArray *frames, size_t index)
{
	return &g_array_index(frames, struct frame, index);
}
