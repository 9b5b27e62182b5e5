/* How long an x86-64 instruction is, where it leads, and what it compares with. */
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum arch_flow {
	FLOW_NEXT,
	FLOW_PATCHABLE, /* a no-op of the kind that the kernel may turn into a jump */
	FLOW_CALL,      /* this and the next two have a distance */
	FLOW_JUMP,
	FLOW_BRANCH,
	FLOW_LEAVE,  /* a return, or a jump through a pointer */
	FLOW_TRAP,   /* ud2, after which a WARN goes on */
	FLOW_FILLER, /* int3 */
};

enum arch_role {
	CONSTANT_UNUSED,
	CONSTANT_COMPARED, /* cmp; and sub or xor with a value, which compilers use for one */
	CONSTANT_LOADED,   /* a value into a register */
};

struct arch_instruction {
	unsigned size;
	enum arch_flow flow;
	int32_t distance; /* to the target, from the instruction's end */

	enum arch_role role;
	uint64_t value;      /* with a role: the one in the instruction, sign-extended */
	unsigned value_size; /* of what that is used as; 0 if there is none */
};

/* False if it is invalid, cut short, or one of AVX, which compiled kernel code does without. */
bool arch_decode(const uint8_t *code, size_t size, struct arch_instruction *instruction);
