#include "watch/syntax.h"

#include "base/failure.h"
#include "base/text/printable.h"

#include <errno.h>
#include <string.h>

#define BLANKS " \t"

struct parser {
	const char *at; /* never at a blank */
	unsigned nesting;
	GError **err;
};

/* The loosest first. */
static const struct binary {
	const char *sign;
	enum syntax_kind kind;
	unsigned level;
} binaries[] = {
	{ "|", SYNTAX_OR, 0 },
	{ "&", SYNTAX_AND, 1 },
	{ "<<", SYNTAX_LEFT, 2 },
	{ ">>", SYNTAX_RIGHT, 2 },
};

void syntax_free(struct syntax *syntax)
{
	if (!syntax)
		return;
	syntax_free(syntax->left);
	syntax_free(syntax->right);
	g_free(syntax->name);
	g_free(syntax);
}

static size_t name_length(const char *text)
{
	return g_ascii_isdigit(*text) ? 0 : strspn(text, SYNTAX_NAME_CHARACTERS);
}

bool syntax_is_name(const char *text)
{
	return *text && !text[name_length(text)];
}

/* Takes @left. */
static struct syntax *node_new(enum syntax_kind kind, struct syntax *left)
{
	struct syntax *node = g_new(struct syntax, 1);

	*node = (struct syntax){ .kind = kind, .left = left };
	return node;
}

static void advance(struct parser *parser, size_t length)
{
	parser->at += length + strspn(parser->at + length, BLANKS);
}

static bool take(struct parser *parser, const char *sign)
{
	if (!g_str_has_prefix(parser->at, sign))
		return false;
	advance(parser, strlen(sign));
	return true;
}

static char *take_name(struct parser *parser)
{
	size_t length = name_length(parser->at);
	char *name = length ? g_strndup(parser->at, length) : NULL;

	advance(parser, length);
	return name;
}

static void *expected(const struct parser *parser, const char *what)
{
	g_autofree char *rest = printable_line(parser->at);

	if (!*parser->at)
		return fail_null(parser->err, FAILURE_INPUT, "expected %s at the end", what);
	return fail_null(parser->err, FAILURE_INPUT, "expected %s at \"%s\"", what, rest);
}

static struct syntax *parse_binary(struct parser *parser, unsigned level);

static struct syntax *parse_number(struct parser *parser)
{
	g_autoptr(Syntax) node = node_new(SYNTAX_NUMBER, NULL);
	char *end;

	errno = 0;
	node->number = g_ascii_strtoull(parser->at, &end, 0);
	end += strspn(end, "uUlL");
	if (errno || strspn(end, SYNTAX_NAME_CHARACTERS))
		return expected(parser, "a number of at most 64 bits");
	advance(parser, end - parser->at);
	return g_steal_pointer(&node);
}

static struct syntax *parse_primary(struct parser *parser)
{
	if (g_ascii_isdigit(*parser->at))
		return parse_number(parser);
	if (take(parser, "(")) {
		g_autoptr(Syntax) inner = parse_binary(parser, 0);

		return !inner || take(parser, ")") ? g_steal_pointer(&inner)
						   : expected(parser, "\")\"");
	}
	g_autoptr(Syntax) node = node_new(SYNTAX_NAME, NULL);
	node->name = take_name(parser);
	return node->name ? g_steal_pointer(&node) : expected(parser, "a name or a number");
}

static struct syntax *parse_postfix(struct parser *parser)
{
	g_autoptr(Syntax) node = parse_primary(parser);

	while (node) {
		bool arrow = take(parser, "->");

		if (arrow || take(parser, ".")) {
			node = node_new(arrow ? SYNTAX_ARROW : SYNTAX_DOT, node);
			if (!(node->name = take_name(parser)))
				return expected(parser, "the name of a field");
		} else if (take(parser, "[")) {
			node = node_new(SYNTAX_INDEX, node);
			if (!(node->right = parse_binary(parser, 0)))
				return NULL;
			if (!take(parser, "]"))
				return expected(parser, "\"]\"");
		} else {
			break;
		}
	}
	return g_steal_pointer(&node);
}

/*
 * A cast without its operand; or NULL, having taken nothing. With no multiplication and no calls,
 * "(x)" is a cast exactly if an operand follows, so the names of types need not be known yet.
 */
static struct syntax *take_cast(struct parser *parser)
{
	struct parser ahead = *parser;
	unsigned stars = 0;

	if (!take(&ahead, "("))
		return NULL;
	g_autoptr(GString) words = g_string_new(NULL);
	for (char *word; (word = take_name(&ahead)); g_free(word))
		if (strcmp(word, "const") != 0 && strcmp(word, "volatile") != 0)
			g_string_append_printf(words, "%s%s", words->len ? " " : "", word);
	while (take(&ahead, "*"))
		stars++;
	if (!words->len || !take(&ahead, ")") || !strspn(ahead.at, SYNTAX_NAME_CHARACTERS "(*~"))
		return NULL;

	struct syntax *cast = node_new(SYNTAX_CAST, NULL);
	cast->name = g_strdup(words->str);
	cast->number = stars;
	*parser = ahead;
	return cast;
}

static struct syntax *parse_unary(struct parser *parser)
{
	if (parser->nesting > SYNTAX_MAX_NESTING)
		return fail_null(parser->err, FAILURE_INPUT, "nested deeper than the limit of %d",
				 SYNTAX_MAX_NESTING);

	g_autoptr(Syntax) node = take(parser, "*")   ? node_new(SYNTAX_STAR, NULL)
				 : take(parser, "~") ? node_new(SYNTAX_NOT, NULL)
						     : take_cast(parser);
	parser->nesting++;
	struct syntax *operand = node ? parse_unary(parser) : parse_postfix(parser);
	parser->nesting--;
	if (!node || !operand)
		return operand;
	node->left = operand;
	return g_steal_pointer(&node);
}

static const struct binary *take_binary(struct parser *parser, unsigned level)
{
	for (size_t i = 0; i < G_N_ELEMENTS(binaries); i++)
		if (binaries[i].level >= level && take(parser, binaries[i].sign))
			return &binaries[i];
	return NULL;
}

static struct syntax *parse_binary(struct parser *parser, unsigned level)
{
	g_autoptr(Syntax) node = parse_unary(parser);

	for (const struct binary *binary; node && (binary = take_binary(parser, level));) {
		node = node_new(binary->kind, node);
		if (!(node->right = parse_binary(parser, binary->level + 1)))
			return NULL;
	}
	return g_steal_pointer(&node);
}

struct syntax *syntax_parse(const char *text, GError **err)
{
	struct parser parser = { .at = text + strspn(text, BLANKS), .err = err };

	if (strlen(text) > SYNTAX_MAX_LENGTH)
		return fail_null(err, FAILURE_INPUT, "longer than the limit of %d characters",
				 SYNTAX_MAX_LENGTH);
	g_autoptr(Syntax) tree = parse_binary(&parser, 0);
	if (tree && *parser.at)
		return expected(&parser, "one of -> . [ & >> or a comma");
	return g_steal_pointer(&tree);
}
