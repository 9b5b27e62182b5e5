/* The lines of a kernel's console, without the priority, time and caller that it puts first. */
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define LOGLINE_LONGEST 2048 /* twice what printk allows; the rest of a line is dropped */

/* Prefixes for a line whose log has told who wrote it in some other way. */
#define LOGLINE_OF_KERNEL "<4>"
#define LOGLINE_OF_PROGRAM "<12>"

struct logline_prefix {
	size_t length;   /* 0 if the line has none */
	uint32_t caller; /* which task or processor printed it; 0 if the log does not say */
	bool has_time;
	bool is_of_program; /* its priority has another facility than the kernel's */
};

struct logline {
	const char *text; /* no newline or NUL, but any other byte; points into the buffer */
	struct logline_prefix prefix;
	char buffer[LOGLINE_LONGEST + 1];
};

/* The prefix of the line at @text, which ends with a newline or a NUL. */
struct logline_prefix logline_prefix(const char *text);

/*
 * Reads the next line before @end and moves @at past it; false if there is none. Lines that the
 * log marks as some program's are passed over.
 */
bool logline_next(const char **at, const char *end, struct logline *line);
