/* The lines of a kernel log, without what consoles, dmesg and syslog put around them. */
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define LOGLINE_LONGEST 2048 /* twice what printk allows; the rest of a line is dropped */

struct logline {
	const char *text; /* no newline or NUL, but any other byte; may point into the buffer */
	uint32_t caller;  /* which task or processor printed it; 0 if the log does not say */
	bool is_bare;     /* it had no prefix, not even a time */
	char buffer[LOGLINE_LONGEST + 1];
};

/*
 * Reads the next line before @end and moves @at past it; false if there is none. Lines that the
 * log marks as some program's are passed over.
 */
bool logline_next(const char **at, const char *end, struct logline *line);
