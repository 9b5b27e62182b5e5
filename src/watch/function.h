/* A function that can be watched, and where its arguments are. */
#pragma once
#include "watch/btf/types.h"

struct function {
	const char *name, *module;
	struct type prototype;
};

struct function_argument {
	const char *name; /* "" for the dots of a variadic function */
	struct type type;
	unsigned place; /* as in struct watch_field */
};

/* False past the last. */
bool function_argument(const struct function *function, size_t index,
		       struct function_argument *argument);
