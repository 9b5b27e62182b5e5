/* A campaign's blocks by file, function and line, as far as DWARF tells. All names are printable.
 */
#pragma once
#include "report/coverage/reach.h"
#include "store/store.h"

/* Later lines of a file are left out. */
#define LINEMAP_LAST_LINE 200000

struct linemap_function {
	char *name;
	const char *module; /* or NULL */
	unsigned line;      /* 0 in the list of those without lines */
	uint64_t blocks;
};

struct linemap_file {
	char *name, *path;  /* as `file` and `path` of struct source_line */
	const char *module; /* whose functions it has, or NULL */
	const char *binary; /* the path of a kernel or module that was built from it */
	int64_t built_at;   /* of that one */
	GArray *lines;      /* bytes of enum reach, but never REACH_JOINED, by line number */
	unsigned ran, missed;
	GTree *functions; /* of struct linemap_function, by name */
};

struct linemap {
	GPtrArray *files;       /* modules first, then by name */
	GTree *unplaced;        /* of struct linemap_function: where the rest of the blocks are */
	GPtrArray *notes;       /* sentences on why lines are absent */
	const char *patch_note; /* why that is so for a file of the focus's patch; or NULL */
	GStringChunk *strings;
};
typedef struct linemap Linemap;

/*
 * @kernel, unless NULL, is where the campaign's kernel is now. Once *@stop is set, if there is one,
 * it soon returns with what it has. It may take seconds.
 */
struct linemap *linemap_new(struct store *store, const char *kernel, const int *stop);

/* The same, but quicker, and right only for the functions of a focus that has a patch. */
struct linemap *linemap_new_for_patch(struct store *store, const char *kernel, const int *stop);
void linemap_free(struct linemap *map); /* accepts NULL */

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Linemap, linemap_free)
