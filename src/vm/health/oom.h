/* Tells a kernel that lost its memory from one that programs filled. */
#pragma once
#include "wire/shared.h"

#include <glib.h>

/*
 * For a kernel that has panicked for want of memory, by the last account in @console. Returns
 * lines that say how much nothing accounts for, which the caller frees; or NULL if that is little.
 */
char *oom_find_leak(const char *console, const struct wire_memory *memory);
