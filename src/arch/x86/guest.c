#include "arch/x86/guest.h"

/*
 * The fault handler resumes at the label, which costs a copy nothing, unlike sigsetjmp. An
 * emulator runs `rep movsb` a byte at a time, so whole words go first.
 */
extern const char guarded_copy_fault[];
__asm__(".text\n"
	".globl guarded_copy, guarded_copy_fault\n"
	"guarded_copy: jmp 2f\n"
	"1: movq (%rsi), %rax; movq %rax, (%rdi); addq $8, %rsi; addq $8, %rdi; subq $8, %rdx\n"
	"2: cmpq $8, %rdx; jae 1b\n"
	"   movq %rdx, %rcx; rep movsb\n"
	"   movl $1, %eax; ret\n"
	"guarded_copy_fault: xorl %eax, %eax; ret\n");

bool guarded_copy_recover(ucontext_t *context)
{
	greg_t *pc = &context->uc_mcontext.gregs[REG_RIP];

	if (*pc < (greg_t)guarded_copy || *pc >= (greg_t)guarded_copy_fault)
		return false;
	*pc = (greg_t)guarded_copy_fault;
	return true;
}
