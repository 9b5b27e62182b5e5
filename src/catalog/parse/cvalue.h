/* C's integers on Linux. The type matters: ~0U and ~0 are different arguments to a call. */
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct ctype {
	unsigned size;
	bool is_unsigned;
};

struct cvalue {
	uint64_t bits;     /* sign-extended if the type is signed */
	struct ctype type; /* promoted: its size is 4 or 8 */
};

#define CTYPE_INT ((struct ctype){ 4, false })
#define CTYPE_UINT ((struct ctype){ 4, true })
#define CTYPE_INT64 ((struct ctype){ 8, false })

struct cvalue cvalue_cast(uint64_t bits, struct ctype type);

/* @bits as the first of int, unsigned and int64_t that holds it. */
struct cvalue cvalue_guess(uint64_t bits);

/* Adds one word of a type's name, such as "long" or "__u16", to @type, which starts as int. */
bool ctype_add_word(struct ctype *type, const char *word, size_t length, unsigned long_size);

/* The type that two operands are converted to. */
struct ctype ctype_common(struct ctype a, struct ctype b);

struct coperator {
	const char *text;
	int precedence; /* higher binds tighter; at least 1 */
};

/* The binary operator that @text starts with, or NULL. */
const struct coperator *coperator_at(const char *text);

/* Stores the result in @left. Fails on a division by zero or a shift out of range. */
bool coperator_apply(const struct coperator *op, struct cvalue *left, struct cvalue right);
