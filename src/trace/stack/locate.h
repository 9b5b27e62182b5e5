/* Opens the file behind a mapping, though its process may have ended, or have mounts of its own. */
#pragma once
#include <stdint.h>
#include <sys/types.h>

struct mapped_file {
	int pid;    /* or a thread's id */
	int parent; /* which may have the same mounts, and outlive it; or 0 */
	uint64_t start, end;
	dev_t device;
	uint64_t inode, size;   /* a size of 0 is not known */
	const char *path;       /* from our root, or from that of its mount namespace; or NULL */
	const char *inner_path; /* from the root of its file system; or NULL */
};

/* A descriptor for reading, or -1. It is never that of another file with the same path. */
int locate_mapped_file(const struct mapped_file *file);

/* A descriptor for reading, or -1 if @path is no regular file. A device is not opened. */
int locate_regular_file(const char *path);
