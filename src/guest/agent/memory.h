/*
 * Decides whether a kernel that is short of memory has run out of it. Such a kernel would keep
 * running but kill each new worker, so it is made to panic. The host then reads the account of its
 * memory that it prints.
 */
#pragma once
#include "wire/shared.h"

struct memory {
	struct wire_memory *published;
	uint64_t free_at_start;
	uint64_t alarm; /* with less free than this, it is tried */
};

void memory_start(struct memory *memory, struct wire_memory *published);

/* One system call, unless memory is short. Then it may take seconds, or never return. */
void memory_look(struct memory *memory);
