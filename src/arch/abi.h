/*
 * One index for the calls of all three x86 entries, so that tables can be arrays. eBPF programs
 * include this too.
 */
#pragma once
#include <linux/types.h>
#include <stdbool.h>

enum abi {
	ABI_NATIVE,
	ABI_COMPAT,
	ABI_X32,
	ABI_COUNT
};

#define ABI_X32_BIT 0x40000000U
#define ABI_NUMBERS 1024 /* slots for each entry */

/* On i386, these two carry other calls, chosen by the first argument. Each has its own slot. */
#define I386_SOCKETCALL 102
#define I386_IPC 117
#define ABI_CARRIED 32
#define SLOT_SOCKETCALL (ABI_COUNT * ABI_NUMBERS)
#define SLOT_IPC (SLOT_SOCKETCALL + ABI_CARRIED)

#define SLOT_FAR (SLOT_IPC + ABI_CARRIED) /* every number past the tables */
#define SLOT_COUNT (SLOT_FAR + 1)

static inline __u32 slot_of(bool i386, __u32 number, __u32 first_argument)
{
	if (!i386 && number - ABI_X32_BIT < ABI_NUMBERS)
		return ABI_X32 * ABI_NUMBERS + number - ABI_X32_BIT;
	if (number >= ABI_NUMBERS)
		return SLOT_FAR;
	if (!i386)
		return number;
	if (number == I386_SOCKETCALL && first_argument < ABI_CARRIED)
		return SLOT_SOCKETCALL + first_argument;
	/* The upper half is a version. */
	if (number == I386_IPC && (__u16)first_argument < ABI_CARRIED)
		return SLOT_IPC + (__u16)first_argument;
	return ABI_COMPAT * ABI_NUMBERS + number;
}

static inline bool slot_has_short_pointers(__u32 slot)
{
	return slot >= ABI_NUMBERS;
}

/* Its arguments lie in memory, where socketcall's second one points. */
static inline bool slot_is_socketcall(__u32 slot)
{
	return slot - SLOT_SOCKETCALL < ABI_CARRIED;
}
