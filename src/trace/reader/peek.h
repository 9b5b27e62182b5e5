/* The memory of another process's thread. */
#pragma once
#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

bool peek_bytes(int tid, uint64_t address, void *buffer, size_t size);

/* NULL if it cannot be read, or has no NUL within about @limit bytes. The caller frees it. */
char *peek_text(int tid, uint64_t address, size_t limit);
