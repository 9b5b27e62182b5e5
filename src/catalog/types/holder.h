/* What structs, unions and calls have in common while they are compiled: they hold fields. */
#pragma once
#include "catalog/parse/decl.h"
#include "catalog/type.h"

struct holder_link {
	struct holder *holder;
	struct holder_link *next;
};

struct holder {
	struct type type; /* first, for holder_of(); a call's arguments are its record */
	const struct decl *decl;
	struct position position;
	enum progress progress;
	unsigned depth;            /* the compiler's, when a pass started on it */
	struct holder_link *users; /* those that have it in a field, behind pointers or not */

	/* It cannot be used on this target, and its fields may be missing. */
	bool aside;

	/*
	 * Only built-in calls lead here, and users' files are loaded. An error then comes from a
	 * name that those have redefined, and is no reason to refuse them.
	 */
	bool expendable;

	/* For nesting.c. */
	enum progress measured;
	unsigned height;
	uint64_t parts;

	/* The last walk that came by, and the states that it came in. */
	unsigned walk, states;
};

struct holder *holder_new(struct compiler *c, const struct decl *decl, struct position position);
void holder_add_user(struct compiler *c, struct holder *holder, struct holder *user);

/* After a failure in @holder: sets it aside and is true, unless the error has to be reported. */
bool holder_recover(struct compiler *c, struct holder *holder);

/*
 * Whether the way from @holder back to itself passes an array that may be empty. syzkaller
 * allows that and its netlink descriptions use it, so it is no error; but we cannot run it.
 */
static inline bool holder_recurs_in_list(const struct compiler *c, const struct holder *holder)
{
	return c->list_depth > holder->depth;
}

/* Sets aside every holder that leads to one that is. */
void holders_spread_aside(struct compiler *c);

/* True the first time that the current walk brings @holder in @state, which is below 32. */
bool holder_visit(const struct compiler *c, struct holder *holder, unsigned state);

/* The holder of a struct or union; NULL for other types. */
static inline struct holder *holder_of(const struct type *type)
{
	return type->kind == TYPE_STRUCT || type->kind == TYPE_UNION ? (struct holder *)type : NULL;
}
