/* The heap check: judges accesses and frees, and delays frees so that stale pointers stay stale. */
#pragma once
#include "plugin/checks/objects.h"

struct access {
	uint64_t address, size;
	uint64_t instruction; /* or 0 for a copy that is about to begin */
	bool is_write;
	bool is_chosen; /* else only the objects that the chosen code has used count */
};

void heap_check_access(struct cpu *cpu, const struct access *access);

/* At the start of a function that frees *@pointer. That may become another object, or NULL. */
void heap_free(struct cpu *cpu, uint64_t *pointer, bool takes_null);

/* Looks for writes to the objects that were freed last. */
void heap_end_job(void);
