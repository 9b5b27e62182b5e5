/* Visits the arguments of a call, parents first, in the order of the text form. */
#pragma once
#include "prog/core/tree.h"

/* Where an argument is. Valid only during the visit. */
struct place {
	struct arg *arg;
	const struct call *call;
	const struct place *up; /* NULL for an argument of the call itself */
	uint64_t offset;        /* in the data area, if @in_memory */
	unsigned depth;         /* places above this one */
	bool in_memory;         /* behind a pointer, rather than in a register */
};

/* May change the argument. Returns whether to visit its children. */
typedef bool walk_visitor(const struct place *place, void *data);

void walk_prog(const struct prog *prog, walk_visitor *visit, void *data);
void walk_call(const struct call *call, walk_visitor *visit, void *data);
void walk_children(const struct place *place, walk_visitor *visit, void *data);
