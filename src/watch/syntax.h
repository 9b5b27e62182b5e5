/* The expressions of a watch, as trees: a small part of C, with C's precedence. */
#pragma once
#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#define SYNTAX_MAX_LENGTH 512
#define SYNTAX_MAX_NESTING 24
#define SYNTAX_NAME_CHARACTERS G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_"

enum syntax_kind {
	SYNTAX_NAME,
	SYNTAX_NUMBER,
	SYNTAX_CAST,  /* (name, and a * for each of number)left */
	SYNTAX_DOT,   /* left.name */
	SYNTAX_ARROW, /* left->name */
	SYNTAX_INDEX, /* left[right] */
	SYNTAX_STAR,
	SYNTAX_NOT,
	SYNTAX_AND,
	SYNTAX_OR,
	SYNTAX_LEFT,
	SYNTAX_RIGHT,
};

struct syntax {
	enum syntax_kind kind;
	char *name; /* a cast's has one space between words, and no qualifiers */
	uint64_t number;
	struct syntax *left, *right;
};
typedef struct syntax Syntax;

/* On failure, sets a FAILURE_INPUT that does not repeat @text. */
struct syntax *syntax_parse(const char *text, GError **err);
void syntax_free(struct syntax *syntax); /* accepts NULL */

bool syntax_is_name(const char *text);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Syntax, syntax_free)
