#include "arch/arch.h"

#include <string.h>
#include <sys/ptrace.h>
#include <sys/user.h>

#define WORD sizeof(uint64_t)
#define MOST_WORDS_IN_REGISTERS 2 /* of one argument or result */

/*
 * A small struct takes a register for each word. One that is large, or finds too few left, goes on
 * the stack whole, and later arguments still get the registers.
 */
unsigned arch_argument_place(uint64_t result_size, const uint64_t *sizes, size_t index)
{
	/* The caller passes the address for a large result first. */
	unsigned registers = result_size > MOST_WORDS_IN_REGISTERS * WORD;
	unsigned stack = arch_info.kprobe.argument_count;

	for (size_t i = 0;; i++) {
		uint64_t words = (sizes[i] + WORD - 1) / WORD;
		bool fits = words <= MOST_WORDS_IN_REGISTERS &&
			    registers + words <= arch_info.kprobe.argument_count;
		unsigned *next = fits ? &registers : &stack;

		if (i == index)
			return *next;
		*next += words;
	}
}

bool arch_get_registers(int tid, struct registers *registers)
{
	struct user_regs_struct all;

	if (ptrace(PTRACE_GETREGS, tid, 0, &all))
		return false;
	memcpy(registers, &all, sizeof(*registers));
	return true;
}

bool arch_skip_call(int tid)
{
	return !ptrace(PTRACE_POKEUSER, tid, offsetof(struct user_regs_struct, orig_rax), -1L);
}

bool arch_set_result(int tid, int64_t result)
{
	return !ptrace(PTRACE_POKEUSER, tid, offsetof(struct user_regs_struct, rax), result);
}

unsigned arch_dwarf_registers(const struct registers *registers,
			      uint64_t ordered[ARCH_DWARF_REGISTERS])
{
	const struct registers *r = registers;
	const uint64_t compat[] = { r->ax, r->cx, r->dx, r->bx, r->sp, r->bp, r->si, r->di, r->ip };
	const uint64_t native[] = { r->ax,  r->dx,  r->cx,  r->bx,  r->si,  r->di,
				    r->bp,  r->sp,  r->r8,  r->r9,  r->r10, r->r11,
				    r->r12, r->r13, r->r14, r->r15, r->ip };
	bool is_native = registers_word_size(r) == WORD;
	size_t size = is_native ? sizeof(native) : sizeof(compat);

	memcpy(ordered, is_native ? native : compat, size);
	return size / WORD;
}
