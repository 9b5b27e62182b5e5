/* What is copied of a thread, to unwind its stack later. eBPF programs include this too. */
#pragma once
#include "arch/abi.h"

#define SNAPSHOT_PAGE 4096
#define SNAPSHOT_PAGES 16 /* from the one that holds the stack pointer */

/* What eBPF sends of a mapping of code, after its paths. */
struct mapping_notice {
	__u64 start, end, offset;
	__u64 inode, size; /* of its file; the inode is 0 if it has none */
	__u32 device;      /* in the kernel's own encoding */
	__s32 pid, parent;
};
