/* Compiles the declaration of a call. */
#pragma once
#include "catalog/types/composite.h"

struct call {
	struct syscall *syscall; /* in the catalog's arena */
	struct composite *composite;
	const struct expr *cleanup, *returns, *sentinel; /* those attributes, if it has them */
	bool has_number;                                 /* on this entry */
};

/* Adds the call to the compiler's list, even if it is set aside. Fails only with an error. */
bool call_compile(struct compiler *c, const struct decl *decl);
