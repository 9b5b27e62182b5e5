/* Decodes all of x86-64 but AVX, which compiled kernel code does without. */
#include "arch/arch.h"

#include <string.h>

#define LONGEST 15
#define LONG_JUMP 5   /* the size of a call or jump with 32 bits of distance */
#define ESCAPED 0x100 /* added to an opcode that follows 0x0f */

/*
 * What follows each opcode, sixteen to a row.
 *   .  nothing          m  a ModRM operand        p  it is a prefix     x  it is invalid
 *   b  one byte         B  ModRM and one byte     w  two bytes          e  three bytes
 *   z  two or four      Z  ModRM and two or four  v  two, four or eight d  four bytes
 *   o  a whole address  t  ModRM, and for `test` a value
 *   s  another opcode byte, then as m; S  the same, then as B
 */
/* clang-format off */
static const char forms[] =
	"mmmmbzxxmmmmbzxx" "mmmmbzxxmmmmbzxx" "mmmmbzpxmmmmbzpx" "mmmmbzpxmmmmbzpx"
	"pppppppppppppppp" "................" "xxxmppppzZbB...." "bbbbbbbbbbbbbbbb"
	"BZxBmmmmmmmmmmmm" "..........x....." "oooo....bz......" "bbbbbbbbvvvvvvvv"
	"BBw.xxBZe.w..bx." "mmmmxxx.mmmmmmmm" "bbbbbbbbddxb...." "p.pp..tt......mm"
	/* After 0x0f. */
	"mmmmx.....x.xm.B" "mmmmmmmmmmmmmmmm" "mmmmxxxxmmmmmmmm" "......x.sxSxxxxx"
	"mmmmmmmmmmmmmmmm" "mmmmmmmmmmmmmmmm" "mmmmmmmmmmmmmmmm" "BBBBmmm.mmxxmmmm"
	"dddddddddddddddd" "mmmmmmmmmmmmmmmm" "...mBmxx...mBmmm" "mmmmmmmmmmBmmmmm"
	"mmBmBBBm........" "mmmmmmmmmmmmmmmm" "mmmmmmmmmmmmmmmm" "mmmmmmmmmmmmmmmm";
/* clang-format on */

static const struct transfer {
	unsigned first, last;
	enum arch_flow flow;
} transfers[] = {
	{ 0x70, 0x7f, FLOW_BRANCH },
	{ 0xc2, 0xc3, FLOW_LEAVE },
	{ 0xca, 0xcb, FLOW_LEAVE },
	{ 0xcc, 0xcc, FLOW_FILLER },
	{ 0xcf, 0xcf, FLOW_LEAVE },
	{ 0xe0, 0xe3, FLOW_BRANCH },
	{ 0xe8, 0xe8, FLOW_CALL },
	{ 0xe9, 0xeb, FLOW_JUMP },
	{ ESCAPED + 0x07, ESCAPED + 0x07, FLOW_LEAVE },
	{ ESCAPED + 0x0b, ESCAPED + 0x0b, FLOW_TRAP },
	{ ESCAPED + 0x80, ESCAPED + 0x8f, FLOW_BRANCH },
};

struct prefixes {
	bool narrow, wide, short_address;
};

static unsigned operand_size(const uint8_t *modrm)
{
	unsigned mode = *modrm >> 6, base = *modrm & 7;
	bool indexed = mode != 3 && base == 4;

	if (indexed)
		base = modrm[1] & 7;
	return 1 + indexed + (mode == 1 ? 1 : mode == 2 || (mode == 0 && base == 5) ? 4 : 0);
}

static unsigned value_size(unsigned opcode, unsigned extension, const struct prefixes *prefixes)
{
	unsigned word = prefixes->narrow && !prefixes->wide ? 2 : 4;

	switch (forms[opcode]) {
	case 'b':
	case 'B':
	case 'S':
		return 1;
	case 'w':
		return 2;
	case 'e':
		return 3;
	case 'd':
		return 4;
	case 'z':
	case 'Z':
		return word;
	case 'v':
		return prefixes->wide ? 8 : word;
	case 'o':
		return prefixes->short_address ? 4 : 8;
	case 't':
		return extension > 1 ? 0 : opcode & 1 ? word : 1;
	default:
		return 0;
	}
}

static enum arch_flow flow_of(const uint8_t *code, unsigned opcode, unsigned extension)
{
	if (!memcmp(code, "\x66\x90", 2) || !memcmp(code, "\x0f\x1f\x44\x00\x00", 5))
		return FLOW_PATCHABLE;
	if (opcode == 0xff && (extension == 4 || extension == 5))
		return FLOW_LEAVE;
	for (size_t i = 0; i < sizeof(transfers) / sizeof(*transfers); i++)
		if (opcode >= transfers[i].first && opcode <= transfers[i].last)
			return transfers[i].flow;
	return FLOW_NEXT;
}

/* Compilers also compare by a sub or an xor with a value. */
static enum arch_role role_of(unsigned opcode, unsigned extension)
{
	if (opcode >= 0xb8 && opcode <= 0xbf)
		return CONSTANT_LOADED;
	if (opcode >= 0x80 && opcode <= 0x83)
		return extension >= 5 ? CONSTANT_COMPARED : CONSTANT_UNUSED;
	return (opcode >= 0x38 && opcode <= 0x3d) || opcode == 0x2d || opcode == 0x35
		       ? CONSTANT_COMPARED
		       : CONSTANT_UNUSED;
}

static void read_value(const uint8_t *bytes, unsigned size, unsigned opcode,
		       const struct prefixes *prefixes, struct arch_instruction *instruction)
{
	bool of_bytes = opcode == 0x3c || opcode == 0x80;
	uint64_t sign = 1ull << (8 * size - 1);

	memcpy(&instruction->value, bytes, size);
	instruction->value = (instruction->value ^ sign) - sign;
	instruction->value_size = of_bytes ? 1 : prefixes->wide ? 8 : prefixes->narrow ? 2 : 4;
}

bool arch_decode(const uint8_t *code, size_t size, struct arch_instruction *instruction)
{
	uint8_t bytes[2 * LONGEST + 2] = { 0 }; /* so that nothing below can read too far */
	struct prefixes prefixes = { 0 };
	unsigned at = 0;

	size = size < LONGEST ? size : LONGEST;
	memcpy(bytes, code, size);
	for (; forms[bytes[at]] == 'p'; at++) {
		prefixes.narrow |= bytes[at] == 0x66;
		prefixes.short_address |= bytes[at] == 0x67;
		prefixes.wide = (bytes[at] & 0xf8) == 0x48;
	}
	unsigned opcode = bytes[at++];
	if (opcode == 0x0f)
		opcode = ESCAPED + bytes[at++];
	char form = forms[opcode];

	at += form == 's' || form == 'S';
	unsigned extension = bytes[at] >> 3 & 7;
	if (strchr("mBZtsS", form))
		at += operand_size(bytes + at);
	unsigned value = value_size(opcode, extension, &prefixes);
	*instruction = (struct arch_instruction){ .size = at + value,
						  .flow = flow_of(bytes, opcode, extension),
						  .role = role_of(opcode, extension) };
	if (instruction->role && value)
		read_value(bytes + at, value, opcode, &prefixes, instruction);
	if (form == 'd')
		memcpy(&instruction->distance, bytes + at, sizeof(int32_t));
	else if (form == 'b')
		instruction->distance = bytes[at] - (bytes[at] & 0x80) * 2;
	if (form == 'x' || instruction->size > size)
		return false;
	instruction->is_unrelocated = !instruction->distance && instruction->size >= LONG_JUMP;
	/* An address is the last operand. */
	if (instruction->size > sizeof(uint32_t))
		memcpy(&instruction->low_address, bytes + instruction->size - sizeof(uint32_t),
		       sizeof(uint32_t));
	return true;
}

struct arch_relocation arch_read_relocation(const Elf64_Rela *entry)
{
	/* The addend of a distance counts from its first byte, not from its end. */
	int64_t bias = ELF64_R_TYPE(entry->r_info) == R_X86_64_32S ? 0 : sizeof(int32_t);

	return (struct arch_relocation){ entry->r_offset + sizeof(int32_t),
					 (uint64_t)entry->r_addend + bias };
}
