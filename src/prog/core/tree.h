/*
 * The inside of a program: calls, each with a tree of arguments. All of it is allocated from the
 * program and freed with it, so a part is dropped by no longer pointing to it.
 */
#pragma once
#include "prog/core/prog.h"
#include "wire/program.h"

/* The value of a proc[] that stands for 0, whichever the worker. */
#define PROC_NONE UINT64_MAX

/* The address that the text form gives to offset 0 of the data area. */
#define TEXT_DATA_ADDRESS 0x7f0000000000ull

struct arg {
	const struct type *type;

	/*
	 * A number: its value; a proc[] counts from the worker's first, and a checksum is 0.
	 * A pointer or vma: its offset in the data area or, if @special, the address itself.
	 * A union: the index of its option.
	 */
	uint64_t value;

	union {
		/* Fields (padding too), elements, a union's option or a pointer's pointee. */
		struct arg *children;
		uint8_t *data; /* a buffer's @size bytes; NULL if it is DIR_OUT */
	};
	uint32_t count; /* of @children */
	uint32_t size;  /* bytes of a buffer or vma; or of a result that is wider than its number */

	/* Results have ids from 1. Every resource that a call writes to memory defines one. */
	uint32_t defines;
	uint32_t uses; /* if not 0, the number is `result / divisor + addend`, and not @value */
	uint32_t addend;
	uint16_t divisor; /* 0: do not divide */

	uint8_t dir;        /* enum dir, never DIR_INHERIT */
	bool special : 1;   /* a pointer or vma that leads nowhere */
	bool automatic : 1; /* a length, address or option that is yet to be worked out */
};

/* The kind of the result that @arg defines, or NULL. A trial may keep a plain number as one. */
static inline const struct resource *arg_defined_kind(const struct arg *arg)
{
	return arg->defines && arg->type->kind == TYPE_RESOURCE ? arg->type->resource : NULL;
}

struct call {
	const struct syscall *syscall;
	struct arg *args; /* syscall->arg_count of them */
	uint32_t defines; /* the id of its return value */
	uint32_t fail_nth, rerun;
	bool async;
	bool unprivileged; /* the worker drops its privileges, for good, just before it */
	uint32_t hold;     /* as in struct wire_call */
};

struct prog {
	size_t length;
	struct call *calls[WIRE_MAX_CALLS];
	uint32_t id_limit; /* above every result's id */

	struct chunk *chunks;
	size_t allocated;
	bool exhausted; /* prog_can_hold() has said no, so some value is incomplete */
};

/* A program with no calls yet. */
struct prog *prog_new(void);

/* Zeroed memory that lasts as long as @prog. */
void *prog_alloc(struct prog *prog, size_t size);

/* Ask before allocating a number of items that a description or a user chose. */
bool prog_can_hold(struct prog *prog, uint64_t count, size_t item_size);

void prog_insert(struct prog *prog, size_t index, struct call *call);

/* Uses of the call's results are left dangling until results_relink(). */
void prog_remove(struct prog *prog, size_t index);

/* A call that is not yet in the program. Its arguments have only their type and direction. */
struct call *call_new(struct prog *prog, const struct syscall *syscall);

/* A deep copy in @prog's memory, with the same result ids. */
struct call *call_copy(struct prog *prog, const struct call *call);
