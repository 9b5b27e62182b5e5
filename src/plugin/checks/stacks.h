/*
 * Stack traces, with no unwinding tables. Each return address is wiped from the stack once it has
 * been used, so those that are still there are the frames.
 */
#pragma once
#include "plugin/checks/memory.h"

bool stacks_is_return_address(uint64_t address);

/* At the start of the block at @address, which a call may have returned to. */
static inline void stacks_wipe(struct cpu *cpu, uint64_t address)
{
	uint64_t *slot = memory_of_stack(cpu, cpu->registers[ARCH_STACK_POINTER] - sizeof(*slot));

	if (slot && *slot == address)
		*slot = 0;
}

/* Gives @stack up to @most frames: @first unless that is 0, and then those on the stack of @cpu. */
void stacks_take(struct cpu *cpu, uint64_t first, unsigned most, struct wire_stack *stack);

/* Of the place in the chosen code that the call was made for, perhaps through helpers; or 0. */
uint32_t stacks_hash_caller(const struct wire_stack *stack);

/* With the lock. The index is 0 if there is no more room. */
uint16_t stacks_keep(const struct wire_stack *stack);
struct wire_stack stacks_recall(uint16_t index);
