/* The source tree that a kernel was built from. */
#pragma once
#include "kernel/kernel.h"

/* The tree of a build folder, which may be that folder; or NULL. The caller frees it. */
char *tree_of_folder(const char *folder);

/* The same for a kernel whose image is still in its build folder. */
char *tree_of_kernel(const struct kernel *kernel);

/* What git has checked out there, as `HASH ("SUBJECT")`; or NULL. The caller frees it. */
char *tree_describe_commit(const char *tree);

/*
 * A stranger's crash folder may name any path, and a tree has scripts that we run. So the cache
 * remembers the trees that the user has had a kernel from.
 */
void tree_remember(const char *tree);
bool tree_is_remembered(const char *tree);
