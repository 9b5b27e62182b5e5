#include "catalog/parse/cvalue.h"

#include <glib.h>
#include <string.h>

struct cvalue cvalue_cast(uint64_t bits, struct ctype type)
{
	unsigned spare = 64 - type.size * 8;

	bits <<= spare;
	bits = type.is_unsigned ? bits >> spare : (uint64_t)((int64_t)bits >> spare);
	return (struct cvalue){ bits, type.size < 4 ? CTYPE_INT : type };
}

struct cvalue cvalue_guess(uint64_t bits)
{
	if (cvalue_cast(bits, CTYPE_INT).bits == bits)
		return cvalue_cast(bits, CTYPE_INT);
	return cvalue_cast(bits, bits <= UINT32_MAX ? CTYPE_UINT : CTYPE_INT64);
}

#define AS_LONG UINT_MAX

/* A size of 0 leaves the size to the other words. */
static const struct {
	const char *spellings; /* each between blanks */
	struct ctype type;
} type_words[] = {
	{ " int signed const ", { 0, false } },
	{ " unsigned ", { 0, true } },
	{ " char void s8 __s8 int8_t ", { 1, false } },
	{ " u8 __u8 uint8_t ", { 1, true } },
	{ " short s16 __s16 int16_t ", { 2, false } },
	{ " u16 __u16 __le16 __be16 uint16_t ", { 2, true } },
	{ " s32 __s32 int32_t pid_t ", { 4, false } },
	{ " u32 __u32 __le32 __be32 uint32_t uid_t gid_t ", { 4, true } },
	{ " s64 __s64 int64_t loff_t ", { 8, false } },
	{ " u64 __u64 __le64 __be64 uint64_t ", { 8, true } },
	{ " long ssize_t off_t intptr_t ", { AS_LONG, false } },
	{ " size_t uintptr_t ", { AS_LONG, true } },
};

bool ctype_add_word(struct ctype *type, const char *word, size_t length, unsigned long_size)
{
	g_autofree char *padded = g_strdup_printf(" %.*s ", (int)length, word);

	for (size_t i = 0; i < G_N_ELEMENTS(type_words); i++) {
		if (!strstr(type_words[i].spellings, padded))
			continue;
		if (type_words[i].type.size)
			type->size = type_words[i].type.size == AS_LONG ? long_size
									: type_words[i].type.size;
		type->is_unsigned |= type_words[i].type.is_unsigned;
		return true;
	}
	return false;
}

enum operation {
	OP_EITHER,
	OP_BOTH,
	OP_EQUAL,
	OP_DIFFERENT,
	OP_AT_MOST,
	OP_AT_LEAST,
	OP_LEFT,
	OP_RIGHT,
	OP_LESS,
	OP_MORE,
	OP_OR,
	OP_XOR,
	OP_AND,
	OP_ADD,
	OP_SUBTRACT,
	OP_MULTIPLY,
	OP_DIVIDE,
	OP_REMAINDER,
};

/* Those of two characters come first, so that the first match is the longest. */
static const struct coperator operators[] = {
	[OP_EITHER] = { "||", 1 },    [OP_BOTH] = { "&&", 2 },    [OP_EQUAL] = { "==", 6 },
	[OP_DIFFERENT] = { "!=", 6 }, [OP_AT_MOST] = { "<=", 7 }, [OP_AT_LEAST] = { ">=", 7 },
	[OP_LEFT] = { "<<", 8 },      [OP_RIGHT] = { ">>", 8 },   [OP_LESS] = { "<", 7 },
	[OP_MORE] = { ">", 7 },       [OP_OR] = { "|", 3 },       [OP_XOR] = { "^", 4 },
	[OP_AND] = { "&", 5 },        [OP_ADD] = { "+", 9 },      [OP_SUBTRACT] = { "-", 9 },
	[OP_MULTIPLY] = { "*", 10 },  [OP_DIVIDE] = { "/", 10 },  [OP_REMAINDER] = { "%", 10 },
};

const struct coperator *coperator_at(const char *text)
{
	for (size_t i = 0; i < G_N_ELEMENTS(operators); i++)
		if (!strncmp(text, operators[i].text, strlen(operators[i].text)))
			return &operators[i];
	return NULL;
}

/* Wide enough for both signs, so that no division overflows. */
static __int128 number_of(uint64_t bits, struct ctype type)
{
	bits = cvalue_cast(bits, type).bits;
	return type.is_unsigned ? (__int128)bits : (__int128)(int64_t)bits;
}

struct ctype ctype_common(struct ctype a, struct ctype b)
{
	if (a.size != b.size)
		return a.size > b.size ? a : b;
	return a.is_unsigned ? a : b;
}

static uint64_t compute(enum operation operation, __int128 a, __int128 b)
{
	switch (operation) {
	case OP_EITHER:
		return a || b;
	case OP_BOTH:
		return a && b;
	case OP_EQUAL:
		return a == b;
	case OP_DIFFERENT:
		return a != b;
	case OP_AT_MOST:
		return a <= b;
	case OP_AT_LEAST:
		return a >= b;
	case OP_LESS:
		return a < b;
	case OP_MORE:
		return a > b;
	case OP_LEFT:
		return (uint64_t)a << b;
	case OP_RIGHT:
		return a >> b;
	case OP_OR:
		return a | b;
	case OP_XOR:
		return a ^ b;
	case OP_AND:
		return a & b;
	case OP_ADD:
		return a + b;
	case OP_SUBTRACT:
		return a - b;
	case OP_MULTIPLY:
		return (uint64_t)a * (uint64_t)b;
	case OP_DIVIDE:
		return b ? a / b : 0;
	case OP_REMAINDER:
		return b ? a % b : 0;
	}
	g_assert_not_reached();
}

bool coperator_apply(const struct coperator *op, struct cvalue *left, struct cvalue right)
{
	enum operation operation = op - operators;
	bool shift = operation == OP_LEFT || operation == OP_RIGHT;
	bool truth = !shift && operation <= OP_MORE;
	struct ctype type = shift ? left->type : ctype_common(left->type, right.type);

	if (shift && right.bits >= type.size * 8)
		return false;
	if ((operation == OP_DIVIDE || operation == OP_REMAINDER) && !right.bits)
		return false;

	uint64_t bits =
		compute(operation, number_of(left->bits, type), number_of(right.bits, type));
	*left = cvalue_cast(bits, truth ? CTYPE_INT : type);
	return true;
}
