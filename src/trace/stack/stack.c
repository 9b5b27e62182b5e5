#include "trace/stack/stack.h"

#include "trace/stack/unwind.h"

#define MOST_TEXT_FRAMES 64

/* Each part is NULL until it is given or needed. A log gives only frames. */
struct stack {
	struct snapshot snapshot;
	GArray *frames;
};

struct stack *stack_new(void)
{
	return g_atomic_rc_box_new0(struct stack);
}

struct stack *stack_ref(struct stack *stack)
{
	return stack ? g_atomic_rc_box_acquire(stack) : NULL;
}

static void clear_stack(void *data)
{
	struct stack *stack = data;

	g_bytes_unref(stack->snapshot.memory);
	g_clear_pointer(&stack->snapshot.mappings, g_array_unref);
	g_clear_pointer(&stack->frames, g_array_unref);
}

void stack_unref(struct stack *stack)
{
	if (stack)
		g_atomic_rc_box_release_full(stack, clear_stack);
}

void stack_set_snapshot(struct stack *stack, const struct registers *registers, const void *memory,
			size_t size)
{
	g_bytes_unref(stack->snapshot.memory);
	stack->snapshot.registers = *registers;
	stack->snapshot.memory = g_bytes_new(memory, size);
}

static void clear_mapping(void *mapping)
{
	module_unref(((struct mapping *)mapping)->module);
}

void stack_add_mapping(struct stack *stack, const struct mapping *mapping)
{
	if (!stack->snapshot.mappings) {
		stack->snapshot.mappings = g_array_new(false, false, sizeof(*mapping));
		g_array_set_clear_func(stack->snapshot.mappings, clear_mapping);
	}
	module_ref(mapping->module);
	g_array_append_vals(stack->snapshot.mappings, mapping, 1);
}

void stack_add_text(struct stack *stack, const char *text)
{
	if (!stack->frames)
		stack->frames = frames_new();
	if (stack->frames->len < MOST_TEXT_FRAMES)
		frames_add_text(stack->frames, text);
}

const GArray *stack_frames(struct stack *stack)
{
	if (stack->frames)
		return stack->frames;

	const struct snapshot *snapshot = &stack->snapshot;
	g_autoptr(GArray) addresses =
		snapshot->memory && snapshot->mappings ? unwind(snapshot) : NULL;
	stack->frames = frames_new();
	for (unsigned i = 0; addresses && i < addresses->len; i++) {
		const struct return_address *at =
			&g_array_index(addresses, struct return_address, i);
		const GArray *frames = at->module ? module_frames(at->module, at->address) : NULL;

		if (!frames)
			frames_add(stack->frames, &(struct frame){ .offset = at->address });
		for (unsigned j = 0; frames && j < frames->len; j++)
			frames_add(stack->frames, &g_array_index(frames, struct frame, j));
	}
	return stack->frames;
}
