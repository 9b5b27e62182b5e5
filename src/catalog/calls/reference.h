/* Checks that the path in each len, offsetof and csum leads somewhere, from every call. */
#pragma once
#include "catalog/types/holder.h"

struct reference {
	struct holder *holder; /* that it is written in */
	const struct expr *path;
	bool needs_field; /* a whole struct has no offset */
};

/* Notes @path for references_check(), and returns its names. */
const char *const *reference_add(struct compiler *c, struct holder *holder, const struct expr *path,
				 bool needs_field);

/* To be called once all types are complete. */
bool references_check(struct compiler *c);
