/* Unmounts the program's disk and mounts it again, under the program's open files. */
#pragma once
#include "guest/pseudo/disks/disk.h"

/* Where programs map files. */
#define DISK_MAPPINGS_ADDRESS 0x20100000ul
#define DISK_MAPPINGS_SIZE (15ul << 20)

struct disk_open_files {
	struct {
		int flags;
		char path[300]; /* empty if that descriptor was not on the disk */
	} by_fd[DISK_MOUNT_FD];
};

/* Whether the program has a disk, and its descriptors are still ours. If not, sets errno. */
bool disk_is_present(void);

/*
 * Closes the descriptors on the disk and, if that is not enough, replaces the program's mappings
 * with zeros. Returns whether nothing else holds the disk.
 */
bool disk_unmount(struct disk_open_files *files);

/* Then opens those files that still have their name, under their old numbers. Returns 0 or -1. */
int disk_mount_again(const struct disk_open_files *files);
