/* Finds the source that a kernel or a module was built from. */
#pragma once
#include "report/coverage/linemap.h"

#define SOURCE_LARGEST (4 << 20)

/*
 * The real path of @file; the caller frees it. It looks in @folders (NULL, or ending with NULL),
 * then where the compiler found it, then beside the binary. Outside @folders, a file that is newer
 * than the binary is no use, and sets @changed. NULL if there is none.
 */
char *source_find(const struct linemap_file *file, char *const *folders, bool *changed);
