/* Compiles structs and unions, each instance of a template once. */
#pragma once
#include "catalog/types/composite.h"

/* The type that @use of @decl stands for, in a field of @user, which may be NULL. */
struct type *record_instantiate(struct compiler *c, struct composite *user, const struct decl *decl,
				const struct expr *use);

/* Compiles @decl, which is no template. Fails only with an error. */
bool record_compile(struct compiler *c, const struct decl *decl);
