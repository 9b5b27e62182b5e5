/* Cuts descriptions and .const files into tokens, and skips blanks and comments. */
#pragma once
#include "catalog/core/compiler.h"

/* A punctuation mark is its own kind. */
enum token_kind {
	TOKEN_NAME = 256,
	TOKEN_NUMBER, /* also a character literal */
	TOKEN_STRING,
	TOKEN_NEWLINE, /* ends every line that has tokens, the last one too */
	TOKEN_END,
	TOKEN_BAD, /* the compiler's error is set, and no other token follows */
};

struct token {
	int kind;
	struct position position;
	struct symbol *symbol; /* of a name or a string */
	uint64_t number;
};

struct lexer {
	struct compiler *compiler;
	struct token token; /* the next one to be taken */
	const char *at;     /* just after @token */
	const char *line_start;
	unsigned line;
};

void lexer_start(struct lexer *lexer, struct compiler *c, const struct source *source);
void lexer_next(struct lexer *lexer);

/* Takes the token if it is of that @kind. */
bool lexer_accept(struct lexer *lexer, int kind);

/* The same, but any other token is an error that asks for @wanted. */
bool lexer_expect(struct lexer *lexer, int kind, const char *wanted);

/* Takes a number with an optional minus sign. */
bool lexer_integer(struct lexer *lexer, uint64_t *value);

/* The first character after the token and any blanks. */
char lexer_peek(const struct lexer *lexer);

/* Takes the token and the uncut text after it, up to a comment or the end of the line. */
struct token lexer_rest_of_line(struct lexer *lexer);
