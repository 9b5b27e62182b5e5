/* How long an x86-64 instruction is, and where it leads. */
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

struct x86_instruction {
	unsigned size;
	enum x86_flow flow;
	int32_t distance; /* to the target, from the instruction's end */
};

/* False if it is invalid, cut short, or one of AVX, which compiled kernel code does without. */
bool x86_decode(const uint8_t *code, size_t size, struct x86_instruction *instruction);
