#include "catalog/parse/condition_text.h"

#define LOOSEST 1

/* Unlike in C, `a & b == c` compares the bits that are left of a. */
static const struct operation {
	char first, second; /* its characters; @second may be 0 */
	enum term_kind kind;
	unsigned precedence;
	const char *wanted;
} operations[] = {
	{ '|', '|', TERM_OR, LOOSEST, "||" },
	{ '=', '=', TERM_EQUAL, LOOSEST + 1, "== or !=" },
	{ '!', '=', TERM_UNEQUAL, LOOSEST + 1, "== or !=" },
	{ '&', 0, TERM_AND, LOOSEST + 2, "&" },
};

struct reader {
	struct lexer *lexer;
	GArray *terms;
	size_t operands;
};

static bool read_expression(struct reader *reader, unsigned precedence);

static bool read_operand(struct reader *reader)
{
	struct lexer *lexer = reader->lexer;
	struct position position = lexer->token.position;

	if (lexer_accept(lexer, '(')) {
		if (!compiler_descend(lexer->compiler, position))
			return false;

		bool ok = read_expression(reader, LOOSEST) &&
			  lexer_expect(lexer, ')', "an operator or \")\"");
		compiler_ascend(lexer->compiler);
		return ok;
	}
	if (++reader->operands > MAX_CONDITION_OPERANDS)
		return refuse(lexer->compiler, position, "a condition has at most %u operands",
			      MAX_CONDITION_OPERANDS);

	struct written_term term = { .operand = expr_parse(lexer) };
	g_array_append_val(reader->terms, term);
	return term.operand;
}

static const struct operation *next_operation(const struct lexer *lexer)
{
	for (size_t i = 0; i < G_N_ELEMENTS(operations); i++)
		if (lexer->token.kind == operations[i].first)
			return &operations[i];
	return NULL;
}

/* Stops before an operator that binds less tightly than @precedence. */
static bool read_expression(struct reader *reader, unsigned precedence)
{
	struct lexer *lexer = reader->lexer;
	const struct operation *row;

	if (!read_operand(reader))
		return false;
	while ((row = next_operation(lexer)) && row->precedence >= precedence) {
		struct written_term term = { .operation = row->kind };

		lexer_next(lexer);
		if (row->second && !lexer_expect(lexer, row->second, row->wanted))
			return false;
		if (!read_expression(reader, row->precedence + 1))
			return false;
		g_array_append_val(reader->terms, term);
	}
	return true;
}

bool condition_text_parse(struct lexer *lexer, struct condition_text *text)
{
	g_autoptr(GArray) terms = g_array_new(false, false, sizeof(struct written_term));
	struct reader reader = { .lexer = lexer, .terms = terms };

	if (!lexer_expect(lexer, '[', "\"[\"") || !read_expression(&reader, LOOSEST) ||
	    !lexer_expect(lexer, ']', "an operator or \"]\""))
		return false;
	text->count = terms->len;
	text->terms = arena_copy(&lexer->compiler->scratch, terms->data,
				 terms->len * sizeof(struct written_term));
	return true;
}
