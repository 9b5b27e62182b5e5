/* What a report is written from. */
#pragma once
#include "store/store.h"

/* All of it is borrowed. Only the first two are needed. */
struct report_job {
	struct store *store;
	const struct summary *summary; /* of @store */
	const char *kernel;            /* where the campaign's kernel is now */
	char *const *sources;          /* folders of source, ending with NULL */
	const int *stop;               /* once it is set, the result is not wanted */
	GPtrArray *warnings;           /* gets sentences for the user, which it frees */
};

/* Appends to @out. A failure of the store shows in store_check(). */
typedef bool report_writer(const struct report_job *job, GString *out, GError **err);
