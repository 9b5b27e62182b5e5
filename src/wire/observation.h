/*
 * What a program did to its memory and to the guest's files, which is how a driver is learned.
 *
 * The window is a few pages of the data area that are dropped before the program. A page that is
 * present afterwards was touched, so this shows what the kernel takes for a pointer, and how far it
 * reads or writes. It needs nothing of the kernel or the emulator.
 */
#pragma once
#include "wire/shared.h"

#define WIRE_WINDOW_OFFSET (12u << 20)
#define WIRE_WINDOW_PAGES 16
#define WIRE_MAX_OBSERVED (256u << 10) /* bytes */
#define WIRE_OBSERVED_PIECE 8192u

/* The first operation of a program. The worker answers after the last, before it cleans up. */
struct wire_observe {
	struct wire_op op;
	uint64_t size;    /* of the start of the data area, to be sent back */
	char folder[128]; /* unless it is empty: a list of all that is under it is sent instead */
};

/* The bytes come in pieces, of which there is at least one. */
struct wire_observed {
	struct wire_record record;
	uint32_t job, length;
	uint16_t touched, written; /* a bit for each page of the window */
	uint8_t bytes[];
};
