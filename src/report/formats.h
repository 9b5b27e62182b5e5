/* A campaign, written out for people or for scripts. */
#pragma once
#include "store/store.h"

struct report_format {
	const char *name;
	/* Appends to @out. @summary is that of @store. */
	void (*write)(struct store *store, const struct summary *summary, GString *out);
};

/* These two need only the summary. Each appends to @out. */
void report_text(const struct summary *summary, GString *out);
void report_json(const struct summary *summary, GString *out);

/* Ends with a NULL name. */
extern const struct report_format report_formats[];

/* NULL if there is none of that name. */
const struct report_format *report_format_find(const char *name);
