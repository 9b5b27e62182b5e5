/* What arch/abi.h needs of x86. */
#pragma once

#define ARCH_USER_END (1UL << 47) /* of what is mapped without asking for more */
#define ARCH_KERNEL_START (1UL << 63)
#define ARCH_TEXT_HIGH_HALF 0xffffffff00000000 /* of all code of the kernel and its modules */

enum abi {
	ABI_NATIVE,
	ABI_COMPAT, /* i386 */
	ABI_X32,
	ABI_COUNT
};

#define ABI_X32_BIT 0x40000000U
#define I386_SOCKETCALL 102
#define I386_IPC 117

static inline __u32 slot_of(bool compat, __u32 number, __u32 first_argument)
{
	if (!compat && number - ABI_X32_BIT < ABI_NUMBERS)
		return ABI_X32 * ABI_NUMBERS + number - ABI_X32_BIT;
	if (number >= ABI_NUMBERS)
		return SLOT_FAR;
	if (!compat)
		return number;
	if (number == I386_SOCKETCALL && first_argument < ABI_CARRIED)
		return SLOT_CARRIED + first_argument;
	/* The upper half is a version. */
	if (number == I386_IPC && (__u16)first_argument < ABI_CARRIED)
		return SLOT_IPC + (__u16)first_argument;
	return ABI_COMPAT * ABI_NUMBERS + number;
}

/* The number that the kernel sees for a slot below SLOT_FAR. */
static inline __u32 abi_number(__u32 slot)
{
	if (slot >= SLOT_CARRIED)
		return slot < SLOT_IPC ? I386_SOCKETCALL : I386_IPC;
	return slot % ABI_NUMBERS + (slot / ABI_NUMBERS == ABI_X32 ? ABI_X32_BIT : 0);
}

/* The start of the kernel's pt_regs, and of ptrace's. Other code uses only @ip and @sp. */
struct registers {
	__u64 r15, r14, r13, r12, bp, bx, r11, r10, r9, r8, ax, cx, dx, si, di;
	__u64 orig_ax, ip, cs, flags, sp;
};

#define ARCH_DWARF_REGISTERS 17

static inline __s64 registers_call_number(const struct registers *registers)
{
	return registers->orig_ax;
}

static inline __s64 registers_result(const struct registers *registers)
{
	return registers->ax;
}

/* A 32-bit program's are 4 bytes. A 64-bit one keeps its 8 when it makes an i386 call. */
static inline __u32 registers_word_size(const struct registers *registers)
{
	const __u16 user32_cs = 0x23;

	return (__u16)registers->cs == user32_cs ? 4 : 8;
}
