/* The packages that together hold one kernel, unpacked into the cache once. */
#pragma once
#include "kernel/files/cache.h"

/* Whether @folder has a file with the name of a package. */
bool packages_are_in(const char *folder);

/*
 * Takes one package, with those beside it that are of the same release and version, or a folder of
 * the packages of one kernel. Returns the path of the image in the cache; the caller frees it.
 */
char *packages_unpack(const char *path, progress_printer *progress, GError **err);
