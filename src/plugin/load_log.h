/*
 * The blocks that run while a guest loads its modules. The host does not know yet where a module
 * will be, so the plugin logs the address of each block of kernel code that QEMU translates, which
 * QEMU does only to run it. The log borrows the memory of the ring, until the plugin comes on.
 */
#pragma once
#include "wire/edges.h"

struct load_log_entry {
	uint64_t start;
	uint64_t end, callee; /* @callee is 0 unless the block ends with a direct call */
};

#define LOAD_LOG_ENTRIES (WIRE_EDGE_RING_SIZE / sizeof(struct load_log_entry) - 1)

struct load_log {
	uint32_t state; /* enum wire_plugin_state */
	uint32_t count; /* goes on when the log is full */
	struct load_log_entry entries[LOAD_LOG_ENTRIES];
};

static inline struct load_log *load_log_of(struct wire_plugin *plugin)
{
	return (struct load_log *)(void *)plugin->data;
}
