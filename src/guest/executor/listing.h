/* Lists the guest's own files, for programs to open. */
#pragma once

/* Writes to @out a line for @path, and for each path under it. A folder's ends with a slash. */
void listing_write(int out, const char *path);
