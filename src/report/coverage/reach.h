/*
 * Which instructions of a function ran. A campaign knows only one address of each block, so the
 * rest has to follow from the code. Coverage comes only from system calls that returned, so every
 * call within a block returned too.
 */
#pragma once
#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* Of two pieces of evidence for one line, the later in this list wins. */
enum reach {
	REACH_UNMEASURED,
	REACH_MISSED,
	REACH_UNSURE,
	REACH_JOINED, /* ran, but the instruction that falls into it did not */
	REACH_RAN,
};

struct reach_function {
	const uint8_t *code;
	uint32_t size;
	const GArray *blocks; /* of uint32_t offsets; may be NULL */
	bool has_entry;       /* false for a part, such as f.cold, that is jumped into */

	/*
	 * NULL if the blocks are the emulator's first instructions. For KCOV's return addresses,
	 * whether the call from before @end to @target, both offsets, is one of its points.
	 */
	bool (*is_point)(uint32_t end, int64_t target, const void *data);
	const void *data;
};

/* An enum reach for each byte of the code; the caller frees it. */
uint8_t *reach_find(const struct reach_function *function);
