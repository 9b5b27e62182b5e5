/* Reads a unified diff: from git diff, git format-patch or diff -u. */
#pragma once
#include <glib.h>
#include <stdbool.h>

#define PATCH_LARGEST (4 << 20)

struct patch_hunk {
	unsigned header_line; /* of its @@, in the patch */
	/* The number of the first line on each side; if a side has none, of the line that follows.
	 */
	unsigned old_start, new_start;
	char **lines; /* each starts with ' ', '-' or '+' */
	size_t line_count;
};

/* A series may have several for one path. */
struct patch_file {
	char *path; /* after the change, without its b/; printable */
	GArray *hunks;
};

struct patch {
	char *name;       /* for messages */
	GPtrArray *files; /* those that have hunks, and that are not deleted */
	GPtrArray *lines;
};
typedef struct patch Patch;

/* Each fails with FAILURE_INPUT, and names the line. */
struct patch *patch_load(const char *path, GError **err);
struct patch *patch_parse(const char *name, const char *text, GError **err);
void patch_free(struct patch *patch); /* accepts NULL */

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Patch, patch_free)
