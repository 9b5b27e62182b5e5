/* Finds the return addresses in a copy of a stack, by call frame information or frame pointers. */
#pragma once
#include "trace/stack/module.h"
#include "trace/stack/snapshot.h"

struct snapshot {
	struct registers registers;
	GBytes *memory;   /* from the stack pointer up */
	GArray *mappings; /* struct mapping */
};

struct return_address {
	struct module *module; /* borrowed from a mapping, and NULL as there */
	uint64_t address;      /* as the module was linked, or else in memory */
};

/* A new array of struct return_address, from that of the system call itself. */
GArray *unwind(const struct snapshot *snapshot);
