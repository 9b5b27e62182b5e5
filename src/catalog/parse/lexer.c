#include "catalog/parse/lexer.h"

#include "base/textfile.h"
#include "catalog/core/limits.h"

#include <errno.h>
#include <string.h>

#define BLANKS " \t\r"
#define PUNCTUATION "()[]{},:=-&|!?"

static struct position position_of(const struct lexer *lexer, const char *at)
{
	return (struct position){ lexer->token.position.source, lexer->line,
				  at - lexer->line_start + 1 };
}

#define bad_token(lexer, at, ...)                                                                  \
	(compiler_fail((lexer)->compiler, position_of(lexer, at), __VA_ARGS__), TOKEN_BAD)

static const char *skip_word(const char *at)
{
	while (g_ascii_isalnum(*at) || *at == '_' || *at == '$')
		at++;
	return at;
}

static struct symbol *intern(struct lexer *lexer, const char *text, size_t length)
{
	return symbols_intern(&lexer->compiler->symbols, text, length);
}

static int scan_name(struct lexer *lexer, const char *start)
{
	lexer->at = skip_word(start);
	if (lexer->at - start > MAX_NAME_LENGTH)
		return bad_token(lexer, start, "this name is longer than the limit of %u bytes",
				 MAX_NAME_LENGTH);
	lexer->token.symbol = intern(lexer, start, lexer->at - start);
	return TOKEN_NAME;
}

static int scan_number(struct lexer *lexer, const char *start)
{
	char *end;

	errno = 0;
	lexer->token.number =
		g_ascii_strtoull(start, &end, g_ascii_strncasecmp(start, "0x", 2) ? 10 : 16);
	if (end != skip_word(start))
		return bad_token(lexer, start, "bad number; write it like 42 or 0x2a");
	if (errno)
		return bad_token(lexer, start, "this number does not fit in 64 bits");
	lexer->at = end;
	return TOKEN_NUMBER;
}

static int scan_character(struct lexer *lexer, const char *start)
{
	if (!g_ascii_isprint(start[1]) || start[2] != '\'')
		return bad_token(lexer, start,
				 "bad character literal; write one ASCII character, like 'a'");
	lexer->at = start + 3;
	lexer->token.number = (unsigned char)start[1];
	return TOKEN_NUMBER;
}

static int scan_hex(struct lexer *lexer, const char *digits, size_t count)
{
	g_autofree char *bytes = g_malloc0(count / 2 + 1);

	for (size_t i = 0; i < count; i++) {
		if (!g_ascii_isxdigit(digits[i]) || count % 2)
			return bad_token(lexer, digits - 1,
					 "bad hex literal; write two hex digits for each byte");
		bytes[i / 2] |= g_ascii_xdigit_value(digits[i]) << (i % 2 ? 0 : 4);
	}
	lexer->token.symbol = intern(lexer, bytes, count / 2);
	return TOKEN_STRING;
}

static int scan_string(struct lexer *lexer, const char *start)
{
	const char *text = start + 1;
	size_t length = strcspn(text, *start == '"' ? "\"\n" : "`\n");

	if (text[length] != *start)
		return bad_token(lexer, start, "this string has no closing %c on its line", *start);
	lexer->at = text + length + 1;
	if (*start == '`')
		return scan_hex(lexer, text, length);
	for (size_t i = 0; i < length; i++)
		if (g_ascii_iscntrl(text[i]))
			return bad_token(lexer, text + i,
					 "control character in a string; use a `hex` literal");
	lexer->token.symbol = intern(lexer, text, length);
	return TOKEN_STRING;
}

static const char *skip_blanks(const char *at)
{
	while (*at == ' ' || *at == '\t' || *at == '\r')
		at++;
	return *at == '#' ? strchrnul(at, '\n') : at;
}

static int scan(struct lexer *lexer)
{
	const char *at = skip_blanks(lexer->at);

	if ((*at == '\n' || !*at) && lexer->token.kind != TOKEN_NEWLINE) {
		/* Placed after the last token, so that trailing blanks change no message. */
		lexer->token.position = position_of(lexer, lexer->at);
		lexer->at = at;
		return TOKEN_NEWLINE;
	}
	for (; *at == '\n'; at = skip_blanks(at + 1)) {
		lexer->line++;
		lexer->line_start = at + 1;
	}
	lexer->token.position = position_of(lexer, at);
	if (!*at)
		return TOKEN_END;
	if (g_ascii_isalpha(*at) || *at == '_')
		return scan_name(lexer, at);
	if (g_ascii_isdigit(*at))
		return scan_number(lexer, at);
	if (*at == '\'')
		return scan_character(lexer, at);
	if (*at == '"' || *at == '`')
		return scan_string(lexer, at);
	if (!strchr(PUNCTUATION, *at))
		return bad_token(lexer, at, "unexpected character \"%c\"; comments start with #",
				 *at);
	lexer->at = at + 1;
	return *at;
}

void lexer_next(struct lexer *lexer)
{
	if (lexer->token.kind == TOKEN_END || lexer->token.kind == TOKEN_BAD)
		return;
	lexer->token.symbol = NULL;
	lexer->token.number = 0;
	lexer->token.kind = scan(lexer);
}

void lexer_start(struct lexer *lexer, struct compiler *c, const struct source *source)
{
	const char *text = source->text;

	if (g_str_has_prefix(text, BYTE_ORDER_MARK))
		text += strlen(BYTE_ORDER_MARK);
	*lexer = (struct lexer){
		.compiler = c,
		.token = { .kind = TOKEN_NEWLINE, .position.source = source },
		.at = text,
		.line_start = text,
		.line = 1,
	};
	if (strnlen(text, MAX_FILE_SIZE + 1) > MAX_FILE_SIZE)
		lexer->token.kind =
			bad_token(lexer, text, "larger than the limit of %u MiB; split the file",
				  MAX_FILE_SIZE >> 20);
	lexer_next(lexer);
}

bool lexer_accept(struct lexer *lexer, int kind)
{
	if (lexer->token.kind != kind)
		return false;
	lexer_next(lexer);
	return true;
}

static char *describe(const struct token *token)
{
	switch (token->kind) {
	case TOKEN_NAME:
		return g_strdup_printf("\"%s\"", token->symbol->text);
	case TOKEN_NUMBER:
		return g_strdup("a number");
	case TOKEN_STRING:
		return g_strdup("a string");
	case TOKEN_NEWLINE:
		return g_strdup("the end of the line");
	case TOKEN_END:
	case TOKEN_BAD:
		return g_strdup("the end of the file");
	default:
		return g_strdup_printf("\"%c\"", token->kind);
	}
}

bool lexer_expect(struct lexer *lexer, int kind, const char *wanted)
{
	if (lexer_accept(lexer, kind))
		return true;

	g_autofree char *found = describe(&lexer->token);
	compiler_fail(lexer->compiler, lexer->token.position, "expected %s, found %s", wanted,
		      found);
	return false;
}

bool lexer_integer(struct lexer *lexer, uint64_t *value)
{
	bool negative = lexer_accept(lexer, '-');

	*value = negative ? -lexer->token.number : lexer->token.number;
	return lexer_expect(lexer, TOKEN_NUMBER, "a number");
}

char lexer_peek(const struct lexer *lexer)
{
	return *skip_blanks(lexer->at);
}

struct token lexer_rest_of_line(struct lexer *lexer)
{
	const char *start = lexer->at + strspn(lexer->at, BLANKS), *end = start;

	/* A # between apostrophes is a character, as in _IO('#', 1). */
	for (const char *at = start; *at && *at != '\n'; at++) {
		if (*at == '#' && (at[-1] != '\'' || at[1] != '\''))
			break;
		if (!strchr(BLANKS, *at))
			end = at + 1;
	}
	if (end == start)
		start = end = lexer->at;

	struct token rest = { .kind = TOKEN_STRING,
			      .position = position_of(lexer, start),
			      .symbol = intern(lexer, start, end - start) };
	lexer->at = end;
	lexer_next(lexer);
	return rest;
}
