/* Fills in the parameters of templates and aliases. */
#pragma once
#include "catalog/parse/decl.h"

/* Checks that @use has the arguments that @decl takes, and tells if `opt` follows them. */
bool template_check_use(struct compiler *c, const struct decl *decl, const struct expr *use,
			bool *optional);

/* @body, a part of @decl, with the arguments of @use in place of the parameters. */
const struct expr *template_fill(struct compiler *c, const struct decl *decl,
				 const struct expr *use, const struct expr *body);

/* What @expr stands for once it no longer starts with an alias. Sets @optional on an `opt`. */
const struct expr *template_expand_aliases(struct compiler *c, const struct expr *expr,
					   bool *optional);
