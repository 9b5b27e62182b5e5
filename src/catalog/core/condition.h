/* The condition of a union's option, as in `(if[value[flags] & 2 != 0])`. */
#pragma once
#include <stddef.h>
#include <stdint.h>

#define MAX_CONDITION_OPERANDS 64

enum term_kind {
	TERM_NUMBER,
	TERM_VALUE, /* of the field that @path names, as it would for a length */
	TERM_AND,   /* of bits */
	TERM_EQUAL,
	TERM_UNEQUAL,
	TERM_OR, /* of truth values */
};

struct term {
	enum term_kind kind;
	uint64_t number;
	const char *const *path;
	size_t depth;
};

/* In postfix order: each operator follows its two operands. It holds if its value is not 0. */
struct field_condition {
	const struct term *terms;
	size_t count;
};
