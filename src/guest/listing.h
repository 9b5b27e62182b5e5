/* Lists the guest's own files, for programs to open. */
#pragma once

/* Writes to @out a line for each path under @folder. A folder's ends with a slash. */
void listing_write(int out, const char *folder);
