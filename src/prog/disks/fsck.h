/* Runs a file system's own checker on a copy of an image. Nothing is mounted. */
#pragma once
#include <glib.h>
#include <stdbool.h>

enum fsck_verdict {
	FSCK_UNKNOWN, /* it is not installed, or it did not come to an end */
	FSCK_SOUND,
	FSCK_DAMAGED,
};

/* Fails with FAILURE_CANNOT_RUN, and the name of the missing program. */
bool fsck_is_installed(const char *type, GError **err);

/* The image is in the memory @file. Appends the command and the start of its output to @said. */
enum fsck_verdict fsck_run(const char *type, int file, GString *said);
