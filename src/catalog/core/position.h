/* Places in the input, and messages that point at them. */
#pragma once
#include <glib.h>
#include <stdbool.h>

/* One input file. */
struct source {
	const char *name;
	const char *text;
	bool builtin;
	bool loose_sizes;  /* its output buffers may be smaller than what the kernel writes */
	bool remote_cover; /* all of its calls have that attribute */
	bool foreign;      /* its list of architectures lacks ours */
	const char *const *groups, *const *modules; /* of its calls; each ends with NULL */
};

/* Both count from 1. A column is a byte, so a tab is one. */
struct position {
	const struct source *source;
	unsigned line, column;
};

#define POSITION_FORMAT "%s:%u:%u"
#define POSITION_ARGS(position) (position).source->name, (position).line, (position).column

/* Rewrites control characters and broken UTF-8 in the message as \xNN. */
void error_make_printable(GError *error);
