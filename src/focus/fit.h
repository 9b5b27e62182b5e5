/* Finds where a hunk of a patch is in a source file, and which lines it changes. */
#pragma once
#include "focus/patch.h"

struct fit {
	bool is_applied; /* else the file has the hunk's old text */
	int offset;      /* from the line where the hunk says that it is */
};

/* A new array with a digest of each line of @text, which leaves out white space. */
GArray *fit_digest(const char *text);

/*
 * Looks for either side of @hunk in @source, from fit_digest(). @fit is that of the hunk before,
 * and gets this one's. Like patch(1), it lets the outermost lines of context differ.
 */
bool fit_hunk(const GArray *source, const struct patch_hunk *hunk, struct fit *fit);

struct fit_span {
	int first, last;
};

/* Appends to @spans the lines of the file by which to tell the functions that @hunk changes. */
void fit_add_spans(const struct patch_hunk *hunk, struct fit fit, GArray *spans);

/* A new array of int: the lines of the file that @hunk has added, or else would remove. */
GArray *fit_changed_lines(const struct patch_hunk *hunk, struct fit fit);
