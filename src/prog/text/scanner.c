#include "prog/text/scanner.h"

#include "base/failure.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

static void advance(struct scanner *scanner, size_t count)
{
	scanner->at += count;
	scanner->at += strspn(scanner->at, " \t\r");
}

struct scanner scanner_start(const char *text, GError **err)
{
	struct scanner scanner = { .at = text, .line_start = text, .line = 1, .err = err };

	advance(&scanner, 0);
	return scanner;
}

bool scanner_at_line_end(const struct scanner *scanner)
{
	return !*scanner->at || *scanner->at == '\n' || *scanner->at == '#';
}

void scanner_next_line(struct scanner *scanner)
{
	scanner->at = strchrnul(scanner->at, '\n');
	if (!*scanner->at)
		return;
	scanner->line++;
	scanner->line_start = scanner->at + 1;
	advance(scanner, 1);
}

bool scanner_fail(struct scanner *scanner, const char *where, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	g_autofree char *message = g_strdup_vprintf(format, args);
	va_end(args);
	return fail(scanner->err, FAILURE_INPUT, "%u:%td: %s", scanner->line,
		    where - scanner->line_start + 1, message);
}

static size_t word_length(const char *text)
{
	size_t length = 0;

	while (g_ascii_isalnum(text[length]) || text[length] == '_' || text[length] == '$')
		length++;
	return length;
}

bool scanner_unexpected(struct scanner *scanner, const char *expected)
{
	const char *at = scanner->at;
	size_t length = word_length(at);

	if (!*at || *at == '\n' || *at == '\r')
		return scanner_fail(scanner, at, "expected %s, but the line ends", expected);
	if (!g_ascii_isprint(*at))
		return scanner_fail(scanner, at, "expected %s, but found the byte 0x%02x", expected,
				    (uint8_t)*at);
	return scanner_fail(scanner, at, "expected %s, but found \"%.*s\"", expected,
			    (int)CLAMP(length, 1, 40), at);
}

bool scanner_at_name(const struct scanner *scanner)
{
	return g_ascii_isalpha(*scanner->at) || *scanner->at == '_';
}

bool scanner_at_number(const struct scanner *scanner)
{
	return g_ascii_isdigit(scanner->at[*scanner->at == '-']);
}

bool scanner_at_bytes(const struct scanner *scanner)
{
	return *scanner->at == '\'' || *scanner->at == '"';
}

bool scanner_accept(struct scanner *scanner, char c)
{
	if (*scanner->at != c)
		return false;
	advance(scanner, 1);
	return true;
}

bool scanner_accept_word(struct scanner *scanner, const char *word)
{
	size_t length = strlen(word);

	if (word_length(scanner->at) != length || memcmp(scanner->at, word, length) != 0)
		return false;
	advance(scanner, length);
	return true;
}

bool scanner_expect(struct scanner *scanner, char c)
{
	return scanner_accept(scanner, c) ||
	       scanner_unexpected(scanner, (char[]){ '"', c, '"', 0 });
}

bool scanner_name(struct scanner *scanner, const char *what, struct name *name)
{
	size_t length = word_length(scanner->at);

	if (!length)
		return scanner_unexpected(scanner, what);
	if (length > SCANNER_MAX_NAME)
		return scanner_fail(scanner, scanner->at, "a name has at most %d characters",
				    SCANNER_MAX_NAME);
	memcpy(name->text, scanner->at, length);
	name->text[length] = '\0';
	advance(scanner, length);
	return true;
}

bool scanner_number(struct scanner *scanner, uint64_t most, uint64_t *value)
{
	if (!scanner_at_number(scanner))
		return scanner_unexpected(scanner, "a number");

	const char *start = scanner->at, *digit = start + (*start == '-');
	const char *end = digit + word_length(digit);
	char *stop;

	errno = 0;
	*value = g_ascii_strtoull(start, &stop, 0);
	if (stop != end)
		return scanner_fail(scanner, start, "\"%.*s\" is not a number",
				    (int)MIN(end - start, 40), start);
	if (errno || *value > most)
		return scanner_fail(scanner, start,
				    "the number is out of range: the most is 0x%" PRIx64, most);
	advance(scanner, end - start);
	return true;
}

static bool scan_hex_byte(struct scanner *scanner, GString *bytes)
{
	int byte = 0;

	for (int i = 0; i < 2; i++, scanner->at++) {
		if (!g_ascii_isxdigit(*scanner->at))
			return scanner_unexpected(scanner,
						  i ? "a second hex digit"
						    : "a hex digit (text goes in 'single quotes')");
		byte = byte << 4 | g_ascii_xdigit_value(*scanner->at);
	}
	g_string_append_c(bytes, byte);
	return true;
}

static bool scan_character(struct scanner *scanner, GString *bytes)
{
	static const char escapes[] = "abfnrtv0'\"\\", meanings[] = "\a\b\f\n\r\t\v\0'\"\\";
	char c = *scanner->at++;

	if (c == '\\' && *scanner->at == 'x') {
		scanner->at++;
		return scan_hex_byte(scanner, bytes);
	}
	if (c == '\\') {
		const char *escape = strchrnul(escapes, *scanner->at);

		if (!*escape)
			return scanner_unexpected(scanner, "an escape such as \\n or \\x00");
		c = meanings[escape - escapes];
		scanner->at++;
	}
	g_string_append_c(bytes, c);
	return true;
}

static void scan_base64(struct scanner *scanner, GString *bytes)
{
	const char *start = ++scanner->at;
	size_t size;

	while (g_ascii_isalnum(*scanner->at) || (*scanner->at && strchr("+/=", *scanner->at)))
		scanner->at++;
	g_autofree char *text = g_strndup(start, scanner->at - start);
	g_autofree uint8_t *decoded = g_base64_decode(text, &size);
	g_string_append_len(bytes, (const char *)decoded, size);
}

bool scanner_bytes(struct scanner *scanner, GString *bytes)
{
	if (!scanner_at_bytes(scanner))
		return scanner_unexpected(scanner, "'text' or \"hex\"");

	const char *quote = scanner->at++;
	if (*quote == '"' && *scanner->at == '$')
		scan_base64(scanner, bytes);
	while (!scanner_accept(scanner, *quote)) {
		if (!*scanner->at || *scanner->at == '\n')
			return scanner_fail(scanner, quote, "this quote is never closed");
		if (!(*quote == '"' ? scan_hex_byte : scan_character)(scanner, bytes))
			return false;
	}
	return true;
}
