/* Finds the name that a mistyped one was meant to be. */
#pragma once
#include <stddef.h>

/* Start with { .typed = name }, then offer every right name. The names are borrowed. */
struct nearest {
	const char *typed;
	const char *best; /* NULL while no name is close */
	size_t distance;
};

void nearest_offer(struct nearest *nearest, const char *name);

/* `; did you mean "open"?`, or an empty string, to end a message with. The caller frees it. */
char *nearest_hint(const struct nearest *nearest);
