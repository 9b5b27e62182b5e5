/* What arch/plugin.h needs of x86. */
#pragma once

#define ARCH_LONGEST_INSN 15

/* Each is an instruction's size, and the bytes that it starts with. */
#define ARCH_INSN_NOTE 7, "\x48\x89\xb7TRAP"     /* as arch_store_note() has it */
#define ARCH_INSN_INTERRUPT_RETURN 2, "\x48\xcf" /* iretq */

/* These are neighbours in __switch_to_asm. The second reads from inside the next task. */
#define ARCH_INSN_SAVE_STACK 7, "\x48\x89\xa7" /* mov %rsp, sp(%rdi) */
#define ARCH_INSN_LOAD_STACK 7, "\x48\x8b\xa6" /* mov sp(%rsi), %rsp */
