/* Reads the condition of a field, as it is written. */
#pragma once
#include "catalog/core/condition.h"
#include "catalog/parse/expr.h"

/* An operator, or else an @operand, whose kind is known only once a template is filled in. */
struct written_term {
	const struct expr *operand;
	enum term_kind operation;
};

/* In postfix order. A field with no condition has no terms. */
struct condition_text {
	const struct written_term *terms;
	size_t count;
};

/* Reads `[EXPRESSION]`. */
bool condition_text_parse(struct lexer *lexer, struct condition_text *text);
