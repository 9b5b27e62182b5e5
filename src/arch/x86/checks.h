/*
 * What arch/checks.h needs of x86. The address space is that of
 * Documentation/arch/x86/x86_64/mm.rst in the kernel's source, with four levels of page tables and
 * no randomisation.
 */
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define ARCH_DIRECT_MAP 0xffff888000000000
#define ARCH_VMALLOC 0xffffc90000000000
#define ARCH_VMEMMAP 0xffffea0000000000
#define ARCH_IMAGE_MAP 0xffffffff80000000
#define ARCH_MODULES 0xffffffffa0000000
#define ARCH_AREA_SIZE (1ull << 40) /* more than a guest uses of the first three */

#define ARCH_STACK_SIZE (16u << 10) /* twice that with KASAN */
#define ARCH_TABLE_ENTRIES 512
#define ARCH_TABLE_LEVELS 4
#define ARCH_ENTRY_PRESENT 0x1
#define ARCH_ENTRY_HUGE 0x80
#define ARCH_ENTRY_ADDRESS 0x000ffffffffff000

#define ARCH_INSN_EVENT                                                                            \
	7, "\x0f\x1f\x80"                                                                          \
	   "CHCK" /* as arch_tell_checks() has it */

/* QEMU's PC leaves a hole for devices below 4 GiB. RAM goes on above it. */
#define ARCH_HIGH_RAM (1ull << 32)

static inline uint64_t arch_low_ram(uint64_t size)
{
	return size >= 0xe0000000 ? 0xc0000000 : size;
}

/*
 * The guest's registers, in a callback that translated code calls itself. That code keeps the
 * address of the processor's state in %rbp, and the registers come first in it. At the start of a
 * block none of them is held anywhere else, so they can be changed too.
 */
#define ARCH_REGISTERS_OF_CALLER() (*(uint64_t **)__builtin_frame_address(0))
#define ARCH_RESULT 0
#define ARCH_STACK_POINTER 4
#define ARCH_ARGUMENT_COUNT 6

/* @number counts from 1. */
static inline uint64_t *arch_argument(uint64_t *registers, unsigned number)
{
	static const uint8_t order[ARCH_ARGUMENT_COUNT] = { 7, 6, 2, 1, 8, 9 };

	return &registers[order[number - 1]];
}

#define ARCH_LONGEST_CALL 6 /* of those that the kernel makes */

/* Whether @bytes may end with a call. They are only seldom the end of something else. */
static inline bool arch_ends_with_call(const uint8_t bytes[ARCH_LONGEST_CALL])
{
	const uint8_t *end = bytes + ARCH_LONGEST_CALL;

	return end[-5] == 0xe8 || (end[-2] == 0xff && (end[-1] & 0x38) == 0x10) ||
	       (end[-3] == 0xff && (end[-2] & 0xf8) == 0x50) ||
	       (end[-6] == 0xff && (end[-5] & 0x78) == 0x10);
}

/*
 * False for an instruction that uses only the stack or the processor's own data, and for any
 * branch: QEMU 7.2 goes on calling a branch's callback for the accesses of other code.
 */
static inline bool arch_may_share_memory(const uint8_t *bytes, size_t size)
{
	static const char prefixes[] = "\x2e\x3e\x66\x67\xf0\xf2\xf3";
	static const char plain[] =
		"\x65\x68\x6a\x9c\x9d\xc2\xc3\xc9\xcc\xcf\xe8\xe9\xeb\xf4\xfa\xfb";
	size_t at = 0;

	while (at + 1 < size &&
	       ((bytes[at] & 0xf0) == 0x40 || memchr(prefixes, bytes[at], sizeof(prefixes) - 1)))
		at++;

	const uint8_t code = bytes[at], next = at + 1 < size ? bytes[at + 1] : 0;
	if (code == 0x0f)
		return (next & 0xf0) != 0x80 && next > 0x0b && (next & 0xf0) != 0x20 &&
		       (next & 0xf0) != 0x30;
	if (code == 0xff)
		return (next & 0x38) < 0x10;
	return (code & 0xf0) != 0x50 && (code & 0xf0) != 0x70 &&
	       !memchr(plain, code, sizeof(plain) - 1);
}
