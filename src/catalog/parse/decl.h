/* Declarations as they are written, and the names that they are found by. */
#pragma once
#include "catalog/parse/condition_text.h"

enum decl_kind {
	DECL_CALL,
	DECL_RESOURCE,
	DECL_FLAGS,
	DECL_ALIAS,
	DECL_STRUCT,
	DECL_UNION,
};

/* A field, or an argument of a call. */
struct member {
	struct token name;
	const struct expr *type;
	struct expr_list attributes;
	struct condition_text condition;
};

struct decl {
	enum decl_kind kind;
	struct symbol *name;
	struct position position;

	struct symbol *const *parameters; /* of a template */
	size_t parameter_count;
	const struct member *members;
	size_t member_count;
	const struct expr *type; /* an alias's meaning, a resource's base or a call's result */
	struct expr_list values; /* of a flag set or a resource */
	struct expr_list attributes;

	bool replaced;         /* built in, and a user's file has the same name */
	struct decl *replaces; /* the other way round */

	/* What a resource or a flag set was compiled to. */
	enum progress progress;
	const void *compiled;
};

/* Gives @decl its name and adds it to the compiler's list. Built-in files must come first. */
bool decl_register(struct compiler *c, struct decl *decl);

/* Gives their names back to the replaced types and flag sets. A resource stays the user's. */
void decl_restore_builtin_types(struct compiler *c);

static inline bool decl_is_builtin(const struct decl *decl)
{
	return decl->position.source->builtin;
}

/*
 * What @compile makes of @decl, which it is asked for only once. It is an error for that to
 * depend on itself, and @use is blamed.
 */
const void *decl_compile_once(struct compiler *c, struct decl *decl, struct position use,
			      const void *(*compile)(struct compiler *c, const struct decl *decl));
