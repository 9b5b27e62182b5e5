/* Compiles the conditions of a struct's fields and of a union's options. */
#pragma once
#include "catalog/types/composite.h"
#include "catalog/types/layout.h"

/*
 * Gives @slot the condition of @member, if it has one. In a struct, the field's type becomes a
 * union of that type and void, which is how syzkaller's programs write it.
 */
bool conditional_compile(struct compiler *c, struct composite *composite, const struct expr *use,
			 const struct member *member, struct slot *slot);
