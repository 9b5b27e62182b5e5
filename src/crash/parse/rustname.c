/* The grammar is in the rustc book, under "v0 Symbol Format". The output is that of llvm-cxxfilt.
 */
#include "crash/parse/rustname.h"

#include "crash/parse/pattern.h"

#include <string.h>

#define MOST_STEPS 2000 /* back references can loop, and can double the name at each level */
#define LONG_NAME 100

struct parser {
	const char *start, *at; /* @start is after "_R" */
	GString *out;
	unsigned steps;
	bool failed;
};

typedef void parse_fn(struct parser *parser);
static parse_fn parse_type, parse_path;

static char next(struct parser *parser)
{
	parser->failed |= !*parser->at || ++parser->steps > MOST_STEPS;
	return parser->failed ? '\0' : *parser->at++;
}

static bool accept(struct parser *parser, char tag)
{
	return *parser->at == tag && next(parser);
}

static void put(struct parser *parser, const char *text)
{
	g_string_append(parser->out, text);
}

static size_t base62(struct parser *parser)
{
	static const char digits[] =
		"0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
	size_t value = 0;

	if (accept(parser, '_'))
		return 0;
	while (!parser->failed && !accept(parser, '_')) {
		const char *digit = strchr(digits, next(parser));

		parser->failed |= !digit;
		value = value * 62 + (digit ? digit - digits : 0);
	}
	return value + 1;
}

static void skip_tagged_number(struct parser *parser, char tag)
{
	if (accept(parser, tag))
		base62(parser);
}

static size_t decimal(struct parser *parser)
{
	size_t length = 0;

	parser->failed |= !g_ascii_isdigit(*parser->at);
	if (!accept(parser, '0'))
		while (!parser->failed && g_ascii_isdigit(*parser->at))
			length = length * 10 + next(parser) - '0';
	return length;
}

static void put_bytes(struct parser *parser, size_t length)
{
	parser->failed |= strnlen(parser->at, MIN(length, MOST_STEPS)) < length;
	if (parser->failed)
		return;
	g_string_append_len(parser->out, parser->at, length);
	parser->at += length;
}

static void parse_identifier(struct parser *parser)
{
	skip_tagged_number(parser, 's');
	accept(parser, 'u');
	size_t length = decimal(parser);

	accept(parser, '_');
	put_bytes(parser, length);
}

static void parse_unseen(struct parser *parser, parse_fn *parse)
{
	size_t length = parser->out->len;

	parse(parser);
	g_string_truncate(parser->out, length);
}

static void parse_earlier(struct parser *parser, parse_fn *parse)
{
	size_t offset = base62(parser);
	const char *resume = parser->at;

	parser->failed |= offset >= (size_t)(resume - parser->start);
	if (parser->failed)
		return;
	parser->at = parser->start + offset;
	parse(parser);
	parser->at = resume;
}

/* Up to an "E". Items that print nothing get no separator. */
static void parse_list(struct parser *parser, parse_fn *parse, const char *separator)
{
	size_t start = parser->out->len;

	while (!parser->failed && !accept(parser, 'E')) {
		size_t before = parser->out->len;

		parse(parser);
		if (before > start && parser->out->len > before)
			g_string_insert(parser->out, before, separator);
	}
}

static void parse_constant(struct parser *parser)
{
	char type = next(parser);
	guint64 value = 0;

	if (type == 'B') {
		parse_earlier(parser, parse_constant);
	} else if (type == 'p') {
		put(parser, "_");
	} else {
		put(parser, accept(parser, 'n') ? "-" : "");
		while (!parser->failed && !accept(parser, '_'))
			value = value * 16 + g_ascii_xdigit_value(next(parser));
		if (type == 'b')
			put(parser, value ? "true" : "false");
		else
			g_string_append_printf(parser->out, "%" G_GUINT64_FORMAT, value);
	}
}

static void parse_argument(struct parser *parser)
{
	if (accept(parser, 'L'))
		base62(parser);
	else
		(accept(parser, 'K') ? parse_constant : parse_type)(parser);
}

static void parse_nested(struct parser *parser)
{
	char space = next(parser);

	parse_path(parser);
	size_t length = parser->out->len;

	put(parser, "::");
	parse_identifier(parser);
	/* Closures and shims have a space with a capital letter. */
	if (g_ascii_isupper(space) || parser->out->len == length + 2)
		g_string_truncate(parser->out, length);
}

static void parse_path(struct parser *parser)
{
	char tag = next(parser);

	if (tag == 'C') {
		parse_identifier(parser);
	} else if (tag == 'N') {
		parse_nested(parser);
	} else if (tag == 'B') {
		parse_earlier(parser, parse_path);
	} else if (tag == 'I') {
		parse_path(parser);
		put(parser, "<");
		parse_list(parser, parse_argument, ", ");
		put(parser, ">");
	} else if (tag == 'M' || tag == 'X' || tag == 'Y') {
		if (tag != 'Y') {
			skip_tagged_number(parser, 's');
			parse_unseen(parser, parse_path);
		}
		put(parser, "<");
		parse_type(parser);
		if (tag != 'M') {
			put(parser, " as ");
			parse_path(parser);
		}
		put(parser, ">");
	} else {
		parser->failed = true;
	}
}

static void parse_trait(struct parser *parser)
{
	parse_path(parser);
	while (accept(parser, 'p')) {
		parse_unseen(parser, parse_identifier);
		parse_unseen(parser, parse_type);
	}
}

static void parse_signature(struct parser *parser)
{
	skip_tagged_number(parser, 'G');
	accept(parser, 'U');
	if (accept(parser, 'K') && !accept(parser, 'C'))
		parse_unseen(parser, parse_identifier);
	put(parser, "fn(");
	parse_list(parser, parse_type, ", ");
	put(parser, ")");
	if (!accept(parser, 'u')) {
		put(parser, " -> ");
		parse_type(parser);
	}
}

static void parse_type(struct parser *parser)
{
	static const char *const basic['z' - 'a' + 1] = {
		"i8",    "bool", "char", "f64", "str",  "f32",  NULL,  "u8", "isize",
		"usize", NULL,   "i32",  "u32", "i128", "u128", "_",   NULL, NULL,
		"i16",   "u16",  "()",   "...", NULL,   "i64",  "u64", "!",
	};
	char tag = *parser->at;

	if (!g_ascii_islower(tag) && !strchr("ASTRQPOFDB", tag)) {
		parse_path(parser);
	} else if (!next(parser)) {
		return;
	} else if (g_ascii_islower(tag)) {
		put(parser, basic[tag - 'a'] ?: "?");
	} else if (tag == 'A' || tag == 'S') {
		put(parser, "[");
		parse_type(parser);
		if (tag == 'A') {
			put(parser, "; ");
			parse_constant(parser);
		}
		put(parser, "]");
	} else if (tag == 'T') {
		put(parser, "(");
		parse_list(parser, parse_type, ", ");
		put(parser, ")");
	} else if (tag == 'F') {
		parse_signature(parser);
	} else if (tag == 'D') {
		skip_tagged_number(parser, 'G');
		put(parser, "dyn ");
		parse_list(parser, parse_trait, " + ");
		skip_tagged_number(parser, 'L');
	} else if (tag == 'B') {
		parse_earlier(parser, parse_type);
	} else {
		skip_tagged_number(parser, 'L');
		put(parser, tag == 'R'   ? "&"
			    : tag == 'Q' ? "&mut "
			    : tag == 'P' ? "*const "
					 : "*mut ");
		parse_type(parser);
	}
}

/* The legacy mangling has "$LT$" for "<", "$u20$" for a space, and ".." for "::". */
static void put_unescaped(GString *out, const char *at)
{
	static const char codes[] = "$LT$<$GT$>$RF$&$BP$*$LP$($RP$)$SP$@$C$,";

	for (at += g_str_has_prefix(at, "_$"); *at; at++) {
		const char *end = *at == '$' ? strchr(at + 1, '$') : NULL;
		const char *code = end ? memmem(codes, strlen(codes), at, end + 1 - at) : NULL;

		if (code)
			g_string_append_c(out, code[end + 1 - at] ?: '?');
		else if (end)
			g_string_append_c(out, (char)g_ascii_strtoull(at + 2, NULL, 16) ?: '?');
		else
			g_string_append_c(out, *at == '.' ? ':' : *at);
		at = end ?: at;
	}
}

static void parse_legacy(struct parser *parser)
{
	size_t start = parser->out->len;

	put_bytes(parser, decimal(parser));
	g_autofree char *escaped = g_strdup(parser->out->str + start);

	put_unescaped(g_string_truncate(parser->out, start), escaped);
}

/* Arguments that follow a name, outside all brackets, are a function's or a module's. */
static void drop_own_arguments(char *name)
{
	char *to = name;
	bool drops = false;
	int depth = 0;

	for (const char *at = name; *at; at++) {
		if (*at == '<' && !depth++)
			drops = to > name && !g_str_has_prefix(at, "<impl ");
		if (drops && to - name > 1 && to[-1] == ':' && to[-2] == ':')
			to -= 2;
		if (!drops)
			*to++ = *at;
		if (*at == '>' && depth && at[-1] != '-' && !--depth)
			drops = false;
	}
	*to = '\0';
}

static char *simplified(const char *demangled)
{
	static struct pattern passing =
		SEARCH("(?<=\\w)\\[[0-9a-f]+\\]|::h[0-9a-f]{16}$|::\\{+[^}]*\\}+|"
		       "'\\w+(?:, | )?|(?<=\\d): [iu]\\w+|,(?=\\))");
	static struct pattern empty = SEARCH("(?:::)?<>");
	static struct pattern inner_modules = SEARCH("(?<=::)(?:[a-z_0-9]+::)+(?=[A-Z])");
	g_autofree char *lasting = pattern_remove(&passing, demangled);
	g_autofree char *name = pattern_remove(&empty, lasting);

	drop_own_arguments(name);
	/* A title is cut at its end, where the function is. */
	return strlen(name) > LONG_NAME ? pattern_remove(&inner_modules, name)
					: g_steal_pointer(&name);
}

char *rust_function_name(const char *symbol)
{
	bool is_v0 = g_str_has_prefix(symbol, "_R"), is_legacy = g_str_has_prefix(symbol, "_ZN");

	if (!is_v0 && !is_legacy)
		return strstr(symbol, "::") ? simplified(symbol) : NULL;
	g_autoptr(GString) out = g_string_new(NULL);
	struct parser parser = { .start = symbol + 2, .at = symbol + 2 + is_legacy, .out = out };

	if (is_v0)
		parse_path(&parser);
	else
		parse_list(&parser, parse_legacy, "::");
	return parser.failed || !out->len ? NULL : simplified(out->str);
}
