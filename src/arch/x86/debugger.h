/* What arch/debugger.h needs of x86. */
#pragma once
#include <asm/ptrace.h>
#include <stdint.h>

#define ARCH_GDB_NAME "i386:x86-64"

/* The start of a "g" packet. */
struct arch_gdb_registers {
	uint64_t rax, rbx, rcx, rdx, rsi, first_argument, rbp, rsp, numbered[8], pc;
};

static inline struct arch_gdb_registers arch_registers_of_trap(const struct pt_regs *at)
{
	return (struct arch_gdb_registers){
		at->rax,
		at->rbx,
		at->rcx,
		at->rdx,
		at->rsi,
		at->rdi,
		at->rbp,
		at->rsp,
		{ at->r8, at->r9, at->r10, at->r11, at->r12, at->r13, at->r14, at->r15 },
		at->rip
	};
}

/* @at is as ARCH_REGISTERS_OF_CALLER() has them. */
static inline struct arch_gdb_registers arch_registers_of_plugin(const uint64_t *at, uint64_t pc)
{
	return (struct arch_gdb_registers){
		at[0], at[3], at[1],
		at[2], at[6], at[7],
		at[5], at[4], { at[8], at[9], at[10], at[11], at[12], at[13], at[14], at[15] },
		pc
	};
}
