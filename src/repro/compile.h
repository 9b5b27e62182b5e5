/* Builds a reproducer's C. The result is only ever run in a guest. */
#pragma once
#include <glib.h>

/* The program of the text @source. Fails with FAILURE_CANNOT_RUN, and the compiler's complaint. */
GBytes *compile_reproducer(const char *source, GError **err);
