/* The verdict on a patch, in words. The caller frees each string. */
#pragma once
#include "report/coverage/patch.h"

#define PATCH_FILE_NOT_BUILT "not in this build"

/* Such as "3 of 5 changed lines with code ran". */
char *describe_patch(const struct patch_coverage *patch);

/* Such as "12-14, 20": the first @most spans that have this mark; or NULL. */
char *describe_spans(const struct patched_file *file, enum reach reach, size_t most);

/* Such as "not reached". */
const char *describe_reach(enum reach reach);
