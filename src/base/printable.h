/* Keeps text from a guest or a file from acting on the terminal. */
#pragma once
#include <stddef.h>

/*
 * Valid UTF-8 in which every control character but tab and newline is a '?', and carriage
 * returns are gone. The caller frees it.
 */
char *printable_new(const char *bytes, size_t size);
