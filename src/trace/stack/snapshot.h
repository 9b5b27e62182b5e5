/* What is copied of a thread, to unwind its stack later. eBPF programs include this too. */
#pragma once
#include <linux/types.h>
#include <stdbool.h>

#define SNAPSHOT_PAGE 4096
#define SNAPSHOT_PAGES 16 /* from the one that holds the stack pointer */

/* As the kernel's pt_regs has them, and the start of ptrace's user_regs_struct. */
struct registers {
	__u64 r15, r14, r13, r12, bp, bx, r11, r10, r9, r8, ax, cx, dx, si, di;
	__u64 orig_ax, ip, cs, flags, sp;
};

/* A 32-bit program's are 4 bytes. A 64-bit one keeps its 8 when it makes an i386 call. */
static inline __u32 registers_word_size(const struct registers *registers)
{
	const __u16 user32_cs = 0x23;

	return (__u16)registers->cs == user32_cs ? 4 : 8;
}

/* What eBPF sends of a mapping of code, after its paths. */
struct mapping_notice {
	__u64 start, end, offset;
	__u64 inode, size; /* of its file; the inode is 0 if it has none */
	__u32 device;      /* in the kernel's own encoding */
	__s32 pid, parent;
};
