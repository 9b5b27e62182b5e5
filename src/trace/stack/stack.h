/*
 * The user stack of a call. A tracer copies the registers, the top of the stack and where code is
 * mapped, which is cheap. Unwinding and symbols wait until the frames are asked for.
 */
#pragma once
#include "trace/stack/frame.h"
#include "trace/stack/module.h"
#include "trace/stack/snapshot.h"

struct stack;
typedef struct stack Stack;

struct stack *stack_new(void);
struct stack *stack_ref(struct stack *stack); /* these two accept NULL */
void stack_unref(struct stack *stack);

/* For a live tracer. @memory is what lies at the stack pointer, and is copied. */
void stack_set_snapshot(struct stack *stack, const struct registers *registers, const void *memory,
			size_t size);
void stack_add_mapping(struct stack *stack, const struct mapping *mapping);

/*
 * For a log: adds the next outer frame, from what follows " > " on a line of `strace -k`. Text that
 * is no frame, such as an unwinder's complaint, adds nothing.
 */
void stack_add_text(struct stack *stack, const char *text);

/*
 * An array of struct frame, from the innermost, which the stack owns. It is empty if nothing is
 * known. The first use of a module reads its symbols. Only for when the tracer has stopped.
 */
const GArray *stack_frames(struct stack *stack);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Stack, stack_unref)
