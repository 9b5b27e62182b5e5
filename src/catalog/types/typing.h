/* Compiles an expression into a type. */
#pragma once
#include "catalog/types/composite.h"

/* Where a type is written. */
struct site {
	struct composite *composite;
	bool in_register; /* as an argument of a call, where numbers need not give their size */
};

/* A pointer whose target is compiled later, since it may be the struct that is being laid out. */
struct pointee {
	struct type *pointer;
	const struct expr *expr;
	struct composite *composite;
	unsigned depth;
};

/* The path in a len, offsetof, csum or condition. It is checked once all types are complete. */
struct reference {
	struct composite *composite; /* that it is written in */
	const struct expr *path;
	enum reference_need {
		NEED_ANYTHING,
		NEED_FIELD, /* a whole struct has no offset */
		NEED_VALUE, /* a plain number that is always there */
	} need;
};

/* Notes @reference for that check, and returns the names in its path. */
const char *const *typing_refer(struct compiler *c, struct reference reference);

/* A struct or union is shared. Any other type is new, and the caller may still change it. */
struct type *typing_compile(struct compiler *c, struct site site, const struct expr *expr);

/* Compiles the target of @pointer: now if that is safe, or else in typing_finish(). */
bool typing_point(struct compiler *c, struct composite *composite, struct type *pointer,
		  const struct expr *target);
bool typing_finish(struct compiler *c);
