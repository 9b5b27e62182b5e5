/* Finds what the drivers of a played USB device have made, by its folder in sysfs. */
#pragma once
#include <stddef.h>

/*
 * Writes the path of a match of @pattern, which is a glob below the folder of @device unless it
 * starts with a slash. @index chooses among the matches, and wraps around. Returns 0 or -1.
 */
int usb_nodes_find(int device, const char *pattern, size_t index, char *path, size_t room);
