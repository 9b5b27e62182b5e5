/* The project's GError domain. The code tells the command layer which exit status fits. */
#pragma once
#include <glib.h>
#include <stdbool.h>

#define FAILURE g_quark_from_static_string("trapline")

enum failure {
	FAILURE_INPUT,      /* wrong usage, or a bad file from the user */
	FAILURE_CANNOT_RUN, /* the machine, a tool or a guest let us down */
	FAILURE_CANCELLED,  /* the user or the clock asked us to stop */
};

/* Sets @err and is false, for `return fail(...)`. */
#define fail(err, code, ...) (g_set_error(err, FAILURE, code, __VA_ARGS__), false)

/* The same, for functions that return a pointer. */
#define fail_null(err, code, ...) (g_set_error(err, FAILURE, code, __VA_ARGS__), NULL)
