/* What parse.c, which reads calls, shares with parse_arg.c, which reads their arguments. */
#pragma once
#include "prog/core/tree.h"
#include "prog/text/scanner.h"

struct parser {
	struct scanner *scanner;
	const struct catalog *catalog;
	struct prog *prog;
	GHashTable *results; /* name -> id, of earlier calls */
	GHashTable *pending; /* the same for the call at hand, which cannot use its own */
	unsigned depth;
};

/* Fills an empty @arg from the text. */
bool parse_arg(struct parser *parser, struct arg *arg);

/* Fills an empty @arg as `AUTO` does: with its default, and with right lengths. */
void parse_auto(struct parser *parser, struct arg *arg);

/* After an item of a list: takes the comma, or checks that @closer is next. */
bool parse_separator(struct parser *parser, char closer);
