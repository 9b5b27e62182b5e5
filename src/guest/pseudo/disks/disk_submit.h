/* Has an unmounted image checked. The agent sends it to the host, and repro.c runs fsck itself. */
#pragma once

#define DISK_SAVED_PREFIX "/tmp/disk." /* and its type: where repro.c leaves the image */

/* Takes a memory file. Returns 0, or 1 if it has seen fsck find a fault, or -1. */
int disk_submit(int file, const char *type);
