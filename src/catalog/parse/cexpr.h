/* Evaluates the integer C expression of a `define`, as a compiler for Linux would. */
#pragma once
#include "catalog/parse/lexer.h"

/* Fails without an error if @body uses a constant that our architecture lacks. */
bool cexpr_evaluate(struct compiler *c, const struct token *body, uint64_t *value);
