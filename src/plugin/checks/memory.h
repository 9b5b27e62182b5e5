/* The guest's memory, by the kernel's addresses. */
#pragma once
#include "plugin/checks/checker.h"

/* Finds it, from an instruction of the kernel's own text. False if it is not laid out as usual. */
bool memory_find(const struct qemu_insn *insn);

/* Good up to the end of the page, or in the direct map, of the object. NULL if it is not mapped. */
void *memory_at(uint64_t address);

/* The aligned word at @address, or 0. */
uint64_t memory_word(uint64_t address);
bool memory_read(uint64_t address, void *to, size_t size);

/* The same as memory_at(), but quick for the stack that @cpu is on. */
static inline uint64_t *memory_of_stack(struct cpu *cpu, uint64_t address)
{
	if (cpu->stack_page != address / WIRE_PAGE_SIZE) {
		cpu->stack_page = address / WIRE_PAGE_SIZE;
		cpu->stack_memory = memory_at(cpu->stack_page * WIRE_PAGE_SIZE);
	}
	return cpu->stack_memory && address % sizeof(uint64_t) == 0
		       ? (void *)(cpu->stack_memory + address % WIRE_PAGE_SIZE)
		       : NULL;
}

/* The address in the direct map of the byte at @offset in the RAM. */
uint64_t memory_address_of(uint64_t offset);

static inline bool memory_is_direct(uint64_t address)
{
	return address - ARCH_DIRECT_MAP < ARCH_AREA_SIZE;
}

static inline bool memory_is_vmalloc(uint64_t address)
{
	return address - ARCH_VMALLOC < ARCH_AREA_SIZE;
}
