/* Finds a kernel's report of a bug in its console, and gives it a title. */
#pragma once
#include <glib.h>
#include <stdbool.h>

struct report {
	char *title;  /* the same each time the same bug is hit: no addresses, offsets or ids */
	char *kind;   /* the title without " in FUNCTION" */
	char *text;   /* without timestamps */
	bool in_call; /* the stack is a system call's, not an interrupt's or a kernel thread's */
};
typedef struct report Report;

/* Whether one of @lines is the start of a report. Both functions take valid UTF-8. */
bool report_starts_in(const char *lines);

/* The first report in @console, or NULL. */
struct report *report_find(const char *console);
void report_free(struct report *report); /* accepts NULL */

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Report, report_free)
