/* Where a hunk is in a source file, and which lines it concerns. */
#pragma once
#include "focus/patch.h"

enum fit_result {
	FIT_APPLIED,
	FIT_NOT_APPLIED, /* the file has the old text */
	FIT_NOWHERE,
};

/* A new array with a digest of each line of @text, which leaves out white space. */
GArray *fit_digest(const char *text);

/*
 * Looks for @hunk in @source, from fit_digest(). @offset is how far the hunk before it had moved,
 * and if this one is applied, it gets how far this one has. Like patch(1), it lets the outermost
 * lines of context differ.
 */
enum fit_result fit_hunk(const GArray *source, const struct patch_hunk *hunk, int *offset);

struct fit_span {
	int first, last;
};

/* Appends to @spans the lines of the new file by which to tell the functions that @hunk changes. */
void fit_add_spans(const struct patch_hunk *hunk, int offset, GArray *spans);
