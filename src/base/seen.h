/* One finished call of a real program: what the tracers tell, and what becomes a seed. */
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define SEEN_ARGUMENTS 6

struct seen_call {
	const char *name;
	int task;
	int64_t result; /* or -errno */
	uint64_t arguments[SEEN_ARGUMENTS];
	/* From a log: names and numbers joined by |, which stand in the argument's place; or NULL.
	 */
	const char *spelt[SEEN_ARGUMENTS];
	/* The caller's memory, as the call left it. */
	bool (*read)(const struct seen_call *call, uint64_t address, void *buffer, size_t size);
	const void *source; /* for the use of @read */
};

struct witness {
	void (*see)(void *data, const struct seen_call *call); /* or NULL */
	void *data;
};
