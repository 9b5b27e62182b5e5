#pragma once
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

/*
 * These write to a file of /proc, /sys or /dev, which a kernel may well lack, and return 0 or -1.
 * The agent and repro.c both hold this text.
 */
__attribute__((unused)) static inline int write_bytes(const char *path, const void *bytes,
						      size_t size)
{
	int fd = open(path, O_WRONLY | O_CLOEXEC);

	if (fd < 0)
		return -1;
	int error = write(fd, bytes, size) < 0 ? errno : 0;

	close(fd);
	errno = error;
	return error ? -1 : 0;
}

__attribute__((unused)) static inline int write_setting(const char *path, const char *text)
{
	return write_bytes(path, text, strlen(text));
}
