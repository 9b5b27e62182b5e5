/* SPDX-License-Identifier: (MIT OR GPL-2.0-only) */
/* What arch/bpf.h needs of x86. */
#pragma once
#include <linux/types.h>
#include <stdbool.h>

/* It needs the types above. */
#include <bpf/bpf_helpers.h>

#define ARCH_EXECVE 59
#define NR_RT_SIGRETURN 15
#define NR_I386_SIGRETURN 119
#define NR_I386_RT_SIGRETURN 173
#define TS_COMPAT 0x2

struct pt_regs {
	unsigned long ax, bx, cx, dx, si, di, bp, r8, r9, r10, orig_ax;
} __attribute__((preserve_access_index));

struct thread_info {
	__u32 status;
} __attribute__((preserve_access_index));

/* A macro, since struct task_struct comes later. */
#define arch_in_compat_call(task) (!!((task)->thread_info.status & TS_COMPAT))

static __always_inline __u64 arch_call_number(const struct pt_regs *regs)
{
	return regs->orig_ax;
}

static __always_inline __u64 arch_call_result(const struct pt_regs *regs)
{
	return regs->ax;
}

static __always_inline __u32 arch_first_compat_argument(const struct pt_regs *regs)
{
	return regs->bx;
}

static __always_inline void arch_copy_arguments(__u64 *arguments, const struct pt_regs *regs,
						bool compat)
{
	if (compat) {
		arguments[0] = (__u32)regs->bx;
		arguments[1] = (__u32)regs->cx;
		arguments[2] = (__u32)regs->dx;
		arguments[3] = (__u32)regs->si;
		arguments[4] = (__u32)regs->di;
		arguments[5] = (__u32)regs->bp;
		/* Else clang merges the branches' loads, and the verifier cannot follow them. */
		barrier();
	} else {
		arguments[0] = regs->di;
		arguments[1] = regs->si;
		arguments[2] = regs->dx;
		arguments[3] = regs->r10;
		arguments[4] = regs->r8;
		arguments[5] = regs->r9;
	}
}

/* The call that returns from a signal's handler, which had SA_SIGINFO if @has_info. */
static __always_inline __u32 arch_sigreturn_number(bool compat, bool has_info)
{
	if (!compat)
		return NR_RT_SIGRETURN;
	return has_info ? NR_I386_RT_SIGRETURN : NR_I386_SIGRETURN;
}
