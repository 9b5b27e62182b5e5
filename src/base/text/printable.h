/* Keeps text from a guest or a file from acting on the terminal. */
#pragma once
#include <stddef.h>

/*
 * Valid UTF-8 in which every control or unassigned character but tab and newline is a '?', and
 * carriage returns are gone. The caller frees it.
 */
char *printable_new(const char *bytes, size_t size);

/* The same, with tabs and newlines as '?' too. */
char *printable_line(const char *bytes);
