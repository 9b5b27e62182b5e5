/*
 * Where DWARF says that statements begin. The other rows of a line table also name a line, but
 * may be code that the compiler moved out of its branch, and that runs when the line does not.
 */
#pragma once
#include "kernel/object.h"

struct statements;

/* debuginfo_open() must have found DWARF in @object, which must outlive the result. */
struct statements *statements_open(const struct object *object);
void statements_free(struct statements *statements); /* accepts NULL */

/* Units and addresses are those of kernel/dwarf.h. It is quick while @unit stays the same. */
bool statements_has(struct statements *statements, int unit, uint64_t address, unsigned line);
