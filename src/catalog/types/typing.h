/* Turns an expression into a type. */
#pragma once
#include "catalog/types/holder.h"

/* Where a type is written. */
struct site {
	struct holder *holder;
	bool in_register; /* as an argument of a call, where numbers need not give their size */
};

/* A pointer whose target waits, since that may be the struct that is being laid out. */
struct pointee {
	struct type *pointer;
	const struct expr *expr;
	struct holder *holder;
	unsigned depth;
};

/* A struct or union is shared. Any other type is new, and the caller may still change it. */
struct type *typing_compile(struct compiler *c, struct site site, const struct expr *expr);

/* Compiles the target of @pointer: now if that is safe, or else in typing_finish(). */
bool typing_point(struct compiler *c, struct holder *holder, struct type *pointer,
		  const struct expr *target);
bool typing_finish(struct compiler *c);

/* Fails if @size is over the limit for one type. */
bool typing_check_size(struct compiler *c, struct position position, uint64_t size);
