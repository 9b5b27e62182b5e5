/* A program as the guest runs it: a struct wire_program, then operations, each 8-byte aligned. */
#pragma once
#include <stdint.h>

/*
 * Arguments live in one fixed area. Generated mappings keep above an offset that shares its page
 * table with the arguments: freeing a table would flush the emulator's caches after each program.
 */
#define WIRE_DATA_ADDRESS 0x20000000ull
#define WIRE_DATA_SIZE (16u << 20)
#define WIRE_MAPPING_OFFSET (1u << 20)
#define WIRE_PAGE_SIZE 4096u

#define WIRE_MAX_CALLS 64
#define WIRE_MAX_ARGS 9 /* of a pseudo-call */
#define WIRE_MAX_SYSCALL_ARGS 6
#define WIRE_MAX_TIMEOUT_MS 5000
#define WIRE_MAX_SLOTS 256 /* results that one program can keep; slot 0 is "none" */
#define WIRE_MAX_PROGRAM_SIZE (256u << 10)
#define WIRE_MAX_IMAGES_SIZE (384u << 10) /* of its packed disk images, on top of that */

/* Lies beside output buffers. No byte of it is 0, 0xff, ASCII or one of the kernel's poisons. */
#define WIRE_CANARY 0x9bd3e7b98dc7f1adull
#define WIRE_CANARY_SIZE 8u

#define WIRE_NOBODY 65534 /* the user and group of a worker that has dropped its privileges */

/* What a program may leave behind, which the worker undoes. Descriptors are always closed. */
enum wire_leaves {
	WIRE_LEAVES_FILES = 1 << 0,    /* entries in its folder, or another working folder */
	WIRE_LEAVES_MAPPINGS = 1 << 1, /* changed mappings above WIRE_MAPPING_OFFSET */
	WIRE_LEAVES_SIGNALS = 1 << 2,  /* a signal mask, signal stack, pending signal or itimer */
	WIRE_LEAVES_QUEUES = 1 << 3,   /* POSIX message queues */
	WIRE_LEAVES_PROCESS = 1 << 4,  /* anything else: the worker is replaced */
	WIRE_LEAVES_TAP = 1 << 5,      /* frames in its tap device, and connections through it */
	WIRE_LEAVES_NETWORK = 1 << 6,  /* links, addresses or routes: it gets a namespace first */
	WIRE_LEAVES_MOUNTS = 1 << 7,   /* mounts: the same, and it costs the worker */
	WIRE_LEAVES_PINS = 1 << 8, /* pages of its arguments that the kernel goes on writing to */
	WIRE_LEAVES_LOCKERS = 1 << 9, /* descriptors in a locker, which later programs may take */
	WIRE_LEAVES_RADIOS =
		1 << 10, /* the state of wlan0 and wlan1, which are made for it first */
	WIRE_LEAVES_MODULES = 1 << 11, /* a module at another address: the host ends the guest */
};

struct wire_program {
	uint32_t leaves;
	uint8_t call_count;   /* without WIRE_CALL_CLEANUP calls */
	uint8_t remote_cover; /* one of its calls has that attribute */
	uint16_t timeout_ms;  /* the longest of its calls' */
};

enum wire_op_kind {
	WIRE_OP_DATA = 1,
	WIRE_OP_PATCH,
	WIRE_OP_CALL,
	WIRE_OP_FETCH,
	WIRE_OP_CANARIES,
	WIRE_OP_WANT_ACK, /* see ack.h */
	WIRE_OP_IMAGE,
	WIRE_OP_OBSERVE, /* see observation.h */
};

struct wire_op {
	uint32_t kind;
	uint32_t size; /* of the whole operation, a multiple of 8 */
};

/* The result in @slot, as `result / divisor + addend`; @constant if the slot was never filled. */
struct wire_value {
	uint64_t constant;
	uint32_t addend;
	uint16_t divisor; /* 0: do not divide */
	uint16_t slot;
};

/* Copies bytes into the data area. */
struct wire_data {
	struct wire_op op;
	uint32_t offset, length;
	uint8_t bytes[];
};

enum wire_format {
	WIRE_NATIVE,
	WIRE_BIG_ENDIAN,
	WIRE_DECIMAL, /* "%020llu" */
	WIRE_HEX,     /* "0x%016llx" */
	WIRE_OCTAL,   /* "%023llo" */
};

/* Writes an earlier result into the data area. */
struct wire_patch {
	struct wire_op op;
	uint32_t offset;
	uint16_t length, format;
	struct wire_value value;
};

/* Puts WIRE_CANARY at each offset. The result of the next call says if one has changed. */
struct wire_canaries {
	struct wire_op op;
	uint32_t count;
	uint32_t offsets[];
};

/* A packed disk image. The next call gets its address as an argument. */
struct wire_image {
	struct wire_op op;
	uint64_t argument; /* the index */
	uint8_t bytes[];
};

enum wire_call_flags {
	WIRE_CALL_ASYNC = 1 << 0,   /* on a helper thread; the program goes on at once */
	WIRE_CALL_CLEANUP = 1 << 1, /* ours, not the program's: skipped if a slot is unfilled */
	WIRE_CALL_UNPRIVILEGED = 1 << 2, /* the worker first drops its privileges, for good */
	WIRE_CALL_32 = 1 << 3,           /* through the 32-bit entry */
	WIRE_CALL_FORKS = 1 << 4,  /* its child ends after @child_ms, and runs nothing of ours */
	WIRE_CALL_PSEUDO = 1 << 5, /* @number is a row of guest/pseudo/calls.inc, from 0 */
};

#define WIRE_NO_SUCH_CALL 0xffff /* the number for a call that must not be made */

struct wire_call {
	struct wire_op op;
	uint32_t number;
	uint8_t flags;
	uint8_t arg_count;
	uint16_t slot; /* takes the return value if the call succeeds */
	uint32_t fail_nth;
	uint32_t hold; /* the point at which an async call waits until the next one is over */
	uint16_t child_ms;
	uint16_t timeout_ms; /* it may block for so long, whatever the job's patience */
	struct wire_value args[];
};

/* If the call before it succeeded and was not async, reads a result from the data area. */
struct wire_fetch {
	struct wire_op op;
	uint32_t offset;
	uint8_t length, format; /* native or big-endian */
	uint16_t slot;
};
