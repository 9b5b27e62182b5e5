/* A struct, union or call while it is compiled: anything that has fields. */
#pragma once
#include "catalog/parse/decl.h"

struct composite_link {
	struct composite *composite;
	struct composite_link *next;
};

struct composite {
	struct type type; /* first, for composite_of(); a call's arguments are its record */
	const struct decl *decl;
	struct position position;
	enum progress progress;
	unsigned depth;               /* the compiler's, when it was started */
	bool recurs;                  /* it was used before it was complete */
	struct composite_link *users; /* those that have it in a field, behind pointers or not */

	/* It cannot be used on this target, and its fields may be missing. */
	bool aside;

	/*
	 * Set if only built-in calls use it and the user has loaded files. An error then comes from
	 * a name that those files redefine, so it is set aside instead of failing the compilation.
	 */
	bool tolerates_errors;

	/* For nesting.c. */
	enum progress measured;
	unsigned height;
	uint64_t parts;

	/* The last walk that visited it, and a bit for each state in which that walk did. */
	unsigned walk, states;
};

struct composite *composite_new(struct compiler *c, const struct decl *decl,
				struct position position);
void composite_add_user(struct compiler *c, struct composite *composite, struct composite *user);

/* After a failure in @composite: sets it aside and is true, unless the error has to be reported. */
bool composite_recover(struct compiler *c, struct composite *composite);

/* Sets aside every composite that leads to one that is. */
void composites_propagate_aside(struct compiler *c);

/* True the first time that the current walk visits @composite in @state, which is below 32. */
bool composite_visit(const struct compiler *c, struct composite *composite, unsigned state);

/* The composite of a struct or union; NULL for other types. */
static inline struct composite *composite_of(const struct type *type)
{
	return type->kind == TYPE_STRUCT || type->kind == TYPE_UNION ? (struct composite *)type
								     : NULL;
}
