/* Runs a file system's own checker on a copy of an image. Nothing is mounted. */
#pragma once
#include <glib.h>

enum fsck_verdict {
	FSCK_UNKNOWN, /* it is not installed, or it did not come to an end */
	FSCK_SOUND,
	FSCK_DAMAGED,
};

/* The image is in the memory @file. Appends the command and the start of its output to @said. */
enum fsck_verdict fsck_run(const char *type, int file, GString *said);
