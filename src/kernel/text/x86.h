/* How long an x86-64 instruction is, where it leads, and what it compares with. */
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum x86_flow {
	X86_NEXT,
	X86_PATCHABLE, /* a no-op of the kind that the kernel may turn into a jump */
	X86_CALL,      /* this and the next two have a distance */
	X86_JUMP,
	X86_BRANCH,
	X86_LEAVE,  /* a return, or a jump through a pointer */
	X86_TRAP,   /* ud2, after which a WARN goes on */
	X86_FILLER, /* int3 */
};

enum x86_role {
	X86_OTHER,
	X86_COMPARES, /* cmp; and sub or xor with a value, which compilers use for one */
	X86_LOADS,    /* a value into a register */
};

struct x86_instruction {
	unsigned size;
	enum x86_flow flow;
	int32_t distance; /* to the target, from the instruction's end */

	enum x86_role role;
	uint64_t value;      /* with a role: the one in the instruction, sign-extended */
	unsigned value_size; /* of what that is used as; 0 if there is none */
};

/* False if it is invalid, cut short, or one of AVX, which compiled kernel code does without. */
bool x86_decode(const uint8_t *code, size_t size, struct x86_instruction *instruction);
