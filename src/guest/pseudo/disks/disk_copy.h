/* Copies a disk's file, and keeps its holes. */
#pragma once
#include <sys/sendfile.h>
#include <unistd.h>

/* Returns 0 or -1. */
__attribute__((unused)) static inline int disk_copy(int to, int from)
{
	for (off_t at = 0; (at = lseek(from, at, SEEK_DATA)) >= 0;) {
		lseek(to, at, SEEK_SET);
		if (sendfile(to, from, &at, lseek(from, at, SEEK_HOLE) - at) <= 0)
			return -1;
	}
	return ftruncate(to, lseek(from, 0, SEEK_END));
}
