#pragma once
#include <stdint.h>

/* The ending of a noun, for @count of them. */
static inline const char *plural(uint64_t count)
{
	return count == 1 ? "" : "s";
}
