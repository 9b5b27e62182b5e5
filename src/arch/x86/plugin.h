/* What arch/plugin.h needs of x86. */
#pragma once
#include <stdint.h>
#include <string.h>

#define ARCH_LONGEST_INSN 15

/* Each is an instruction's size, and the bytes that it starts with. */
#define ARCH_INSN_NOTE 7, "\x48\x89\xb7TRAP"     /* as arch_store_note() has it */
#define ARCH_INSN_INTERRUPT_RETURN 2, "\x48\xcf" /* iretq */

/* These are neighbours in __switch_to_asm. The second reads from inside the next task. */
#define ARCH_INSN_SAVE_STACK 7, "\x48\x89\xa7" /* mov %rsp, sp(%rdi) */
#define ARCH_INSN_LOAD_STACK 7, "\x48\x8b\xa6" /* mov sp(%rsi), %rsp */

/* A point of KCOV's is the address after a call to its hook, or after this in its place. */
#define ARCH_CALL_SIZE 5
#define ARCH_JUMP_TO_NEXT "\xe9\x00\x00\x00\x00"

/* The target of the call in @bytes, which ends at the address @end; or 0 if it is no call. */
static inline uint64_t arch_call_target(const char bytes[ARCH_CALL_SIZE], uint64_t end)
{
	int32_t distance;

	memcpy(&distance, bytes + 1, sizeof(distance));
	return bytes[0] == '\xe8' ? end + distance : 0;
}
