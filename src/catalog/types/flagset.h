/* Named lists of integers or of strings, with the lists that they name flattened into them. */
#pragma once
#include "catalog/parse/decl.h"

/* Values keep their order, each once. All of them may have been dropped as absent. */
struct flagset {
	const uint64_t *numbers; /* in the catalog's arena */
	size_t number_count;
	const struct symbol *const *strings;
	size_t string_count;
};

const struct flagset *flagset_compile(struct compiler *c, struct decl *decl, struct position use);

/* The set that @expr names, which must hold strings or must not. */
const struct flagset *flagset_find(struct compiler *c, const struct expr *expr, bool strings);
