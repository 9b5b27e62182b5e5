/*
 * Watches, as the host, the agent and the eBPF programs all see them. The programs write to the
 * board, a map that the executor also has in its memory.
 */
#pragma once
#include <stdint.h>

#define WIRE_MAX_WATCHES 32
#define WIRE_MAX_FIELDS 64 /* of one watch */

/* Of one watch in one call, so that a function in a loop leaves room for the others. */
#define WIRE_MAX_HITS 32
#define WIRE_LOG_SIZE (18u << 10)

#define WIRE_MAX_LEVELS 8       /* of a recursion; the kernel follows ten returns of a function */
#define WIRE_SAVED_ARGUMENTS 16 /* of one watch, over all its levels */
#define WIRE_SCRATCH_SIZE 1280
#define WIRE_BOARD_BUCKETS 4096

/* What one hit of a kprobe, at the start or the return of a function, has read. */
struct wire_hit {
	uint32_t watch, at_return;
	uint64_t subject, absent;
	uint64_t values[]; /* one for each field */
};

/* What the programs note of one of the executor's threads. */
struct wire_slot {
	/* All zeros but for @thread as a call starts. */
	struct wire_slot_head {
		uint32_t thread; /* its id while it is in a watched call; else 0 */
		uint32_t log_size;
		uint8_t depths[WIRE_MAX_WATCHES], counts[WIRE_MAX_WATCHES];
	} head;
	uint8_t scratch[WIRE_SCRATCH_SIZE];
	uint64_t frames[WIRE_MAX_WATCHES][WIRE_MAX_LEVELS]; /* the stack pointer at each start */
	uint64_t arguments[WIRE_MAX_WATCHES][WIRE_SAVED_ARGUMENTS];
	uint64_t log[WIRE_LOG_SIZE / 8]; /* of struct wire_hit */
};

struct wire_board {
	uint8_t slot_of[WIRE_BOARD_BUCKETS]; /* by the low bits of a thread's id */
	struct wire_slot slots[];            /* in the order of the notes */
};

enum wire_probe_step {
	WIRE_PROBE_FIND, /* the kernel's source of kprobe events */
	WIRE_PROBE_MAP,
	WIRE_PROBE_LOAD,
	WIRE_PROBE_PLACE,
	WIRE_PROBE_ATTACH,
};

/* One watch, for the agent to attach. Any map that its instructions name is the board. */
struct wire_probe {
	uint32_t step; /* the agent sets it, so that it says which one failed */
	uint32_t slot_count;
	uint32_t lengths[2];     /* of the programs for the function's start and its return */
	char symbol[576];        /* FUNCTION or MODULE:FUNCTION */
	uint64_t instructions[]; /* of both */
};
