/* A kernel's report of a bug, with its title. */
#pragma once
#include <glib.h>
#include <stdbool.h>

/* Its strings are printable UTF-8. */
/* These start the titles of trapline's own checks. */
#define FINDING_OF_HEAP "heap: "
#define FINDING_OF_LEAK "memory leak"

struct report {
	char *title;   /* the same each time the same bug is hit: no addresses, offsets or ids */
	char *kind;    /* the title without " in FUNCTION" */
	char *text;    /* without timestamps */
	bool in_call;  /* the stack is a system call's, not an interrupt's or a kernel thread's */
	bool complete; /* its end is in the log, so more of the log would not change the title */
	bool is_out_of_memory; /* the panic of a kernel that has no process left to kill */
	bool killed_init;      /* the panic at the death of init, with no report before it */

	/* A slab report with no owner tracks: slub_debug=U may change its title. */
	bool lacks_owner;
};
typedef struct report Report;

/* Whether it is an oops at a breakpoint amid code, as patching makes, and not in padding. */
bool report_is_lone_breakpoint(const struct report *report);

void report_free(struct report *report); /* accepts NULL */

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Report, report_free)
