/*
 * The state that the passes of one compilation share.
 *
 * A pass that fails returns false or NULL. If it sets @error, the input is wrong. If it does not,
 * the input is right but asks for something that this target lacks, and the calls that depend on
 * it are set aside.
 */
#pragma once
#include "arch/arch.h"
#include "catalog/core/arena.h"
#include "catalog/core/position.h"
#include "catalog/core/symbol.h"
#include "catalog/core/type.h"

#include <stdint.h>

struct compiler {
	enum arch arch;
	struct arena *output; /* becomes the catalog's */
	struct arena scratch;
	struct symbols symbols;

	GPtrArray *decls;      /* struct decl, in the order of the input */
	GPtrArray *composites; /* struct composite */
	GPtrArray *calls;      /* struct call */
	GPtrArray *resources;  /* struct resource */
	GHashTable *instances; /* struct expr -> struct composite */
	GArray *pointees;      /* struct pointee, yet to be compiled */
	GArray *references;    /* struct reference, yet to be checked */

	GError *error;
	bool tolerates_errors; /* see struct composite */
	bool exhausted;
	unsigned depth;
	unsigned list_depth; /* @depth at the innermost array that may be empty */
	uint64_t steps;
	unsigned walks; /* numbers each walk of the type graph, for its marks */
};

/* As descriptions and .const files spell it. */
static inline const char *arch_name(enum arch arch)
{
	return arch_info.abis[arch == ARCH_32 ? ABI_COMPAT : ABI_NATIVE].catalog_name;
}

/* The size of a pointer, which is also the most that a number is aligned to. */
static inline unsigned compiler_word(const struct compiler *c)
{
	return c->arch == ARCH_32 ? 4 : 8;
}

/* Sets a FAILURE_INPUT that starts "file:line:column: ", unless there is an error already. */
void compiler_fail(struct compiler *c, struct position position, const char *format, ...)
	G_GNUC_PRINTF(3, 4);

#define refuse(c, ...) (compiler_fail(c, __VA_ARGS__), false)
#define refuse_null(c, ...) (compiler_fail(c, __VA_ARGS__), NULL)

/* Accounts for work that the size of the input does not bound. Fails once there is too much. */
bool compiler_spend(struct compiler *c, struct position position, uint64_t steps);

/* Guards a recursion. After a success, the caller ends the level with compiler_ascend(). */
bool compiler_descend(struct compiler *c, struct position position);

static inline void compiler_ascend(struct compiler *c)
{
	c->depth--;
}

struct symbol *compiler_intern(struct compiler *c, const char *text);

/* symbols_hint(), which looks at every name; or "" while errors only set calls aside. */
char *compiler_hint(const struct compiler *c, const char *typed,
		    bool (*fits)(const struct symbol *symbol));

/* For what is compiled on first use. Meeting one that is only started reveals a cycle. */
enum progress {
	PROGRESS_NONE,
	PROGRESS_STARTED,
	PROGRESS_DONE,
};
