/* The symbol table. Each name and string literal is stored once, with what it is bound to. */
#pragma once
#include "catalog/core/arena.h"

#include <glib.h>
#include <stdbool.h>

struct symbol {
	const char *text; /* in the catalog's arena; equal texts are equal pointers */
	size_t length;    /* a hex literal may hold NUL bytes */
	unsigned hash;

	/* The language has four namespaces: types, flag sets, calls and constants. */
	const struct builtin *builtin;
	struct decl *type, *flags, *call;
	struct constant *constant;

	const void *seen_in; /* the last list that held it, to find repeats in one pass */
};

struct symbols {
	GHashTable *table;
	struct arena *texts, *entries;
};

void symbols_init(struct symbols *symbols, struct arena *texts, struct arena *entries);
void symbols_clear(struct symbols *symbols);
struct symbol *symbols_intern(struct symbols *symbols, const char *text, size_t length);

/* The end of a message that suggests the name nearest to @typed of those that @fits, or "". */
char *symbols_hint(const struct symbols *symbols, const char *typed,
		   bool (*fits)(const struct symbol *symbol));
