/*
 * What the oracles expect of a call, to find faults that do not crash. It follows from the catalog
 * and the program's text alone, so the fuzzer and a reproducer in C judge alike. A call whose
 * arguments do not conform to its description, as with a wrong length, is not judged.
 */
#pragma once
#include "guest/pseudo/disks/disk_reading.h"
#include "prog/core/prog.h"

#define EXPECT_MAX_CANARIES 16

/* The kinds of finding. A title is one of these, " in ", and the call's name. */
#define EXPECT_CANARY "write outside the buffer"
#define EXPECT_SENTINEL "changed answer"
#define EXPECT_REFUSAL "missing privilege check"
#define EXPECT_RETURN "impossible return value"

/* On a disk, the title ends with its file system. */
#define EXPECT_FSCK "fsck finds a fault"

/* The kind for data that is wrong when it is read in that way, or NULL. */
const char *expect_wrong_data(enum disk_reading reading);

/* This and a call's bare name: an error that it left for a later call to return. */
#define EXPECT_RETURN_AFTER EXPECT_RETURN " after "

/* Errors from 1 to this are the ABI's. Those above are the kernel's own, and must stay inside. */
#define EXPECT_LAST_ERRNO 133
#define EXPECT_TOLERATED_ERRNO 524 /* ENOTSUPP, which much of the kernel lets out */

struct expectation {
	bool judged; /* if not, the rest is zeros; if so, at least its errno must be the ABI's */

	bool bounded; /* if it succeeds, it returns from @least to @most */
	int64_t least, most;

	bool sentinel; /* whenever it succeeds in one guest, it returns the same */
	bool refused;  /* it must fail: it needs privileges that the worker has dropped */

	const char *disk; /* the type of the sound disk that it checks, or NULL; in the program */

	/*
	 * Offsets in the data area, each of the 8 bytes just before or after an output buffer. They
	 * are set to WIRE_CANARY before the call, and must be the same after it.
	 */
	uint32_t canaries[EXPECT_MAX_CANARIES];
	size_t canary_count;
};

/* Fills one entry of @expectations for each call of @prog. */
void prog_expect(const struct prog *prog, struct expectation *expectations);

/* What call @index must return if it is judged at all, which takes far less to work out. */
struct expectation prog_expect_answer(const struct prog *prog, size_t index);
