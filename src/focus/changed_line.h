/* A line of source that a patch changes. */
#pragma once
#include <stdbool.h>

/* It is one that a hunk adds or, if the hunk is not applied, one that it would remove. */
struct changed_line {
	const char *file;   /* as the patch names it */
	const char *path;   /* as the DWARF does; NULL if the build lacks the file */
	const char *module; /* that was built from it, or NULL */
	unsigned number;    /* in the build; 0 for a change with no such line */
	bool is_applied;
};
