/*
 * The architecture's system call ABIs and user registers, for the host and for eBPF programs.
 *
 * A slot is one index for the calls of all ABIs, so that tables can be arrays. Call N of an ABI has
 * the slot abi * ABI_NUMBERS + N. From SLOT_CARRIED on come the calls that socketcall carries, and
 * then those that ipc carries. SLOT_FAR stands for every number past the tables.
 */
#pragma once
#include <linux/types.h>
#include <stdbool.h>

#define ABI_NUMBERS 1024 /* slots for each ABI */
#define ABI_CARRIED 32   /* slots for socketcall, and as many for ipc */

#define SLOT_CARRIED (ABI_COUNT * ABI_NUMBERS)
#define SLOT_IPC (SLOT_CARRIED + ABI_CARRIED)
#define SLOT_FAR (SLOT_IPC + ABI_CARRIED)
#define SLOT_COUNT (SLOT_FAR + 1)

#include "arch/x86/abi.h"

static inline bool slot_has_short_pointers(__u32 slot)
{
	return slot >= ABI_NUMBERS;
}

static inline __u32 slot_word_size(__u32 slot)
{
	return slot_has_short_pointers(slot) ? 4 : 8;
}

/* Its arguments lie in memory, where socketcall's second one points. */
static inline bool slot_is_socketcall(__u32 slot)
{
	return slot - SLOT_CARRIED < ABI_CARRIED;
}

/* Its arguments follow the one that chooses the call. */
static inline bool slot_is_ipc(__u32 slot)
{
	return slot - SLOT_IPC < ABI_CARRIED;
}
