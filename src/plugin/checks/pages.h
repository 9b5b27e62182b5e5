/* The kernel's struct page, whose size and counts have kept their places since Linux 4.18. */
#pragma once
#include "plugin/checks/memory.h"

#define PAGE_STRUCT_SIZE 64
#define PAGE_COUNTS_OFFSET 48

static inline bool is_page_struct(uint64_t address)
{
	return address - ARCH_VMEMMAP < ARCH_AREA_SIZE;
}

/* These convert from and to the direct map. */
static inline uint64_t page_struct_of(uint64_t address)
{
	return ARCH_VMEMMAP + (address - ARCH_DIRECT_MAP) / WIRE_PAGE_SIZE * PAGE_STRUCT_SIZE;
}

static inline uint64_t page_memory_of(uint64_t page)
{
	return ARCH_DIRECT_MAP + (page - ARCH_VMEMMAP) / PAGE_STRUCT_SIZE * WIRE_PAGE_SIZE;
}

/* Whether it has one reference, no process maps it, and it has no type, as a page table has. */
static inline bool page_is_private(uint64_t address)
{
	return memory_word(page_struct_of(address) + PAGE_COUNTS_OFFSET) ==
	       (1ull << 32 | UINT32_MAX);
}
