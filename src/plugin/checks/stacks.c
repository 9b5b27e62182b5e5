#include "plugin/checks/stacks.h"

#define MOST_HELPERS 3 /* frames, such as kstrdup's, between the chosen code and an allocator */
#define WORDS_PER_FRAME 32

static bool read_call(uint64_t address, uint8_t bytes[ARCH_LONGEST_CALL])
{
	const struct wire_zone *text = &checker.host->text;

	return (address - text->address < text->size || address >= ARCH_MODULES) &&
	       memory_read(address - ARCH_LONGEST_CALL, bytes, ARCH_LONGEST_CALL) &&
	       arch_ends_with_call(bytes);
}

bool stacks_is_return_address(uint64_t address)
{
	uint8_t bytes[ARCH_LONGEST_CALL];

	return read_call(address, bytes);
}

/* Allocators hand their return address on as an argument, and so leave copies of it behind. */
static bool is_frame(uint64_t address, bool is_first)
{
	const struct wire_checks *host = checker.host;
	uint8_t bytes[ARCH_LONGEST_CALL];

	if (!read_call(address, bytes))
		return false;

	const struct wire_zone *hook = wire_zone_find(
		host->hooks, host->hook_count,
		arch_call_target((char *)bytes + ARCH_LONGEST_CALL - ARCH_CALL_SIZE, address));
	return is_first || !hook || hook->kind > HOOK_CACHE_FREE;
}

static bool is_frame_cached(struct cpu *cpu, uint64_t address, bool is_first)
{
	uint32_t *slot = &cpu->frames[address % FRAME_SLOTS];

	if (*slot == (uint32_t)address)
		return true;
	if (!is_frame(address, is_first))
		return false;
	if (!is_first && address < ARCH_MODULES)
		*slot = address;
	return true;
}

void stacks_take(struct cpu *cpu, uint64_t first, unsigned most, struct wire_stack *stack)
{
	const uint64_t top = cpu->registers[ARCH_STACK_POINTER];
	const uint64_t end = top + sizeof(uint64_t) * WORDS_PER_FRAME * most;
	unsigned count = first != 0;

	*stack = (struct wire_stack){ { first } };
	/* A stack ends at a page that is not mapped, or else where it is aligned. */
	for (uint64_t at = top; at < end && count < most; at += sizeof(at)) {
		const uint64_t *slot = memory_of_stack(cpu, at);

		if (!slot || (!memory_is_vmalloc(at) && (at ^ top) >= checker.host->stack_size))
			break;
		if (*slot >= ARCH_IMAGE_MAP &&
		    (!count || (uint32_t)*slot != stack->frames[count - 1]) &&
		    is_frame_cached(cpu, *slot, !count))
			stack->frames[count++] = *slot;
	}
}

static bool is_chosen_frame(uint32_t frame)
{
	return is_chosen(ARCH_TEXT_HIGH_HALF | frame);
}

/* Of two frames, since a driver may make all of its allocations through one wrapper. */
uint32_t stacks_hash_caller(const struct wire_stack *stack)
{
	for (unsigned i = 0; i <= MOST_HELPERS && stack->frames[i]; i++)
		if (is_chosen_frame(stack->frames[i]))
			return hash_of(wire_edge(stack->frames[i],
						 is_chosen_frame(stack->frames[i + 1])
							 ? stack->frames[i + 1]
							 : 0))
				       ?: 1;
	return 0;
}

uint16_t stacks_keep(const struct wire_stack *stack)
{
	struct heap *heap = checker.heap;
	uint32_t hash = 0;

	for (unsigned i = 0; i < KEPT_FRAMES; i++)
		hash = hash_of(wire_edge(hash, stack->frames[i]));

	uint16_t *link = &heap->stack_buckets[hash % MAX_STACKS];
	while (*link &&
	       memcmp(heap->stacks[*link].frames, stack->frames, sizeof(heap->stacks->frames)) != 0)
		link = &heap->stacks[*link].next;
	if (!*link && heap->stack_count + 1 < MAX_STACKS) {
		*link = ++heap->stack_count;
		memcpy(heap->stacks[*link].frames, stack->frames, sizeof(heap->stacks->frames));
	}
	return *link;
}

struct wire_stack stacks_recall(uint16_t index)
{
	struct wire_stack stack = { 0 };

	memcpy(stack.frames, checker.heap->stacks[index].frames,
	       sizeof(checker.heap->stacks->frames));
	return stack;
}
