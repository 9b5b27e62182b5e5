/*
 * A kernel's vmlinux. What we read is a copy in the cache, since a mapped file that is rebuilt
 * would give wrong symbols or SIGBUS. The copies of the last few builds stay there for reports.
 */
#pragma once
#include "kernel/elf/object.h"
#include "kernel/files/cache.h"

/* In a campaign's folder, a link to the file that --vmlinux named. */
#define VMLINUX_LINK "vmlinux"

/* The kernel that a vmlinux must belong to. The fields are those of struct kernel. */
struct vmlinux_build {
	GBytes *image;
	const char *digest, *release, *given;
};

/*
 * Opens @path, which may be compressed, or a debug package, or hold only debug information. Fails
 * with FAILURE_INPUT unless it has symbols and is of the build in @build's image.
 */
struct object *vmlinux_open(const char *path, const struct vmlinux_build *build,
			    progress_printer *progress, GError **err);

/* The same with no image to check it against. Sets @release, which the caller frees. */
struct object *vmlinux_open_alone(const char *path, char **release, GError **err);

/* The last that was opened for the image with this @digest, or NULL if the cache has none. */
struct object *vmlinux_kept(const char *digest);
