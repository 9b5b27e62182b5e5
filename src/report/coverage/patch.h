/* Which of the lines that the focus's patch changes have run. All names are printable. */
#pragma once
#include "report/coverage/linemap.h"
#include "report/job.h"

struct patched_line {
	unsigned number;
	enum reach reach; /* never REACH_JOINED */
};

/* Changed lines that follow each other and have one mark. Those between may have no code. */
struct patched_span {
	unsigned first, last;
	enum reach reach; /* nor REACH_UNMEASURED */
};

struct patched_file {
	char *name; /* as the patch has it */
	char *path; /* as in struct linemap_file; NULL if the build lacks the file */
	GArray *lines, *spans;
};

struct patch_coverage {
	GPtrArray *files;        /* of struct patched_file, by name */
	unsigned lines, reached; /* the changed lines that have code, and those that ran */
	bool is_applied;         /* else some are lines that the patch would remove */
	char *problem;           /* why lines that have code may be missing; or NULL */
};
typedef struct patch_coverage PatchCoverage;

/* NULL unless the focus has a patch. @map is one of the job's store, or NULL to make one. */
struct patch_coverage *patch_coverage_new(const struct report_job *job, const struct linemap *map);
void patch_coverage_free(struct patch_coverage *patch); /* accepts NULL */

G_DEFINE_AUTOPTR_CLEANUP_FUNC(PatchCoverage, patch_coverage_free)
