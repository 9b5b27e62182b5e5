/* Named integers: from .const files or, failing that, from `define` lines. */
#pragma once
#include "catalog/parse/expr.h"

/*
 * Notes the value of @name, or with NULL that our architecture has none. A line that is @by_arch
 * gives some architecture a value of its own, and outranks one that does not.
 */
bool constant_set(struct compiler *c, const struct token *name, const uint64_t *value,
		  bool by_arch);

/* Notes a C expression for @name. It is evaluated only if it is needed. */
void constant_define(struct compiler *c, struct symbol *name, const struct token *body);

/* These three fail without an error for a constant that our architecture lacks. */
bool constant_lookup(struct compiler *c, struct symbol *name, struct position use, uint64_t *value);
bool constant_of_atom(struct compiler *c, const struct token *atom, uint64_t *value);
bool constant_of_expr(struct compiler *c, const struct expr *expr, uint64_t *value);

/* Puts each value that is known into @table, under its name. */
void constant_export(struct compiler *c, GHashTable *table);

/* Reads VALUE or MIN:MAX. The caller checks their order. */
bool constant_range(struct compiler *c, const struct expr *expr, uint64_t *min, uint64_t *max);
