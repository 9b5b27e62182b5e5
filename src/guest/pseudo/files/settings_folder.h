/* A mounted disk's own files under /sys/fs and /proc/fs, which end with the mount. */
#pragma once

/*
 * Opens what the string at @address names in the folder of the file system of @fd, under @top.
 * Returns the descriptor, or -1.
 */
int settings_open(int fd, const char *top, long address, int flags);
