/* Builds the programs of trials, and finds the model's words in them. */
#pragma once
#include "fuzz/learn/trials/trials.h"
#include "prog/core/walk.h"

#define WINDOW_SIZE (WIRE_WINDOW_PAGES * WIRE_PAGE_SIZE)
#define WINDOW_ADDRESS (WIRE_DATA_ADDRESS + WIRE_WINDOW_OFFSET)
#define MAX_SLOTS 160

/* A word of the model, as it is in one call. Of an array, only the first element has slots. */
struct slot {
	struct arg *arg;
	struct word *word;
	struct pointee *in; /* NULL in a register */
	uint64_t offset;    /* in the data area, as the program was last laid out */
};

/* Each copy of a call has its slots in the same order. */
struct slots {
	size_t count;
	struct slot at[MAX_SLOTS];
};

/* @call is one of @operation, which must not have changed since it was compiled. */
void slots_find(struct slots *slots, struct operation *operation, struct call *call);

/* The slot of @word, or NULL. */
struct slot *slots_of_word(struct slots *slots, const struct word *word);

/* Whether it is a plain number with a value of its own. */
static inline bool slot_is_number(const struct slot *slot)
{
	return slot->word->kind == WORD_NUMBER && !slot->arg->uses;
}

/* The slot of the next word of its struct, if both are numbers that could be one; else NULL. */
struct slot *slots_upper_half(struct slots *slots, size_t index);

static inline struct call *program_last_call(const struct prog *prog)
{
	return prog->calls[prog->length - 1];
}

/* A copy of @prog, and the @slots of its last call. */
struct prog *program_vary(const struct session *session, const struct prog *prog,
			  struct slots *slots);

/* The id of the last result in @prog that can stand for a @kind, or 0. */
uint32_t program_last_result(const struct prog *prog, const struct resource *kind);

/* The call CALL$VARIANT of the session's catalog, or NULL. */
const struct syscall *program_syscall(const struct session *session, const char *call,
				      const char *variant);

/*
 * These append a call to @prog, which must have room, and return it. The first has default
 * arguments and the last results that fit them. The second is a copy of one in @prog or in a
 * program that starts as @prog does. The third is CALL$probe, whose text or bytes are @data.
 */
struct call *program_add(struct prog *prog, const struct syscall *syscall);
struct call *program_add_copy(struct prog *prog, const struct call *call);
struct call *program_add_probe(const struct session *session, struct prog *prog, const char *call,
			       const void *data, size_t size);

/* Appends an open of @path. */
void program_add_open(const struct session *session, struct prog *prog, const char *path,
		      unsigned flags);

/* A new program whose last descriptor is one of @device, if all goes well; or NULL. */
struct prog *program_open_device(const struct session *session, const struct device *device);
