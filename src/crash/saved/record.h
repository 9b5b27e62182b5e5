/* One message of a log that keeps its messages apart, and what the log says of its writer. */
#pragma once
#include <glib.h>
#include <stdbool.h>

struct record {
	GString *message;                 /* or NULL; it may have several lines */
	char caller[16];                  /* "T12", "C0" or "" */
	bool is_of_kernel, is_of_program; /* by some field; the first decides over the second */
};

/* Whether record_set() has a use for the field, whose name has @length bytes. */
bool record_has_field(const char *name, size_t length);

/* Takes a field of the journal or of `dmesg --json`. */
void record_set(struct record *record, const char *name, size_t length, const char *value);

/* Appends its lines to @out as a console has them, and empties it. */
void record_flush(struct record *record, GString *out);
