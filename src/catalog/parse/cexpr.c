#include "catalog/parse/cexpr.h"

#include "catalog/parse/constant.h"
#include "catalog/parse/cvalue.h"

#include <errno.h>
#include <string.h>

/* The fields of an ioctl number, from the lowest: 8 bits, 8 bits, 14 bits and 2 bits. */
#define IOCTL_TYPE_SHIFT 8
#define IOCTL_SIZE_SHIFT 16
#define IOCTL_DIRECTION_SHIFT 30
#define IOCTL_MAX_SIZE 0x3fff

static const struct ioctl_macro {
	const char *name;
	unsigned direction;
} ioctl_macros[] = { { "_IO", 0 }, { "_IOW", 1 }, { "_IOR", 2 }, { "_IOWR", 3 } };

struct reader {
	struct compiler *c;
	const struct token *body;
	const char *at; /* never at a blank */
};

static bool read_expression(struct reader *r, struct cvalue *value);
static bool read_operand(struct reader *r, struct cvalue *value);

static struct position here(const struct reader *r)
{
	struct position position = r->body->position;

	position.column += r->at - r->body->symbol->text;
	return position;
}

static bool give_up(struct reader *r)
{
	return refuse(r->c, here(r),
		      "cannot evaluate this without a C compiler; write the number, or run "
		      "trapline-update-consts %s",
		      r->body->position.source->name);
}

static bool is_last_comment(const char *comment)
{
	const char *end = strstr(comment + 2, "*/");

	return !end || !end[2];
}

static void advance(struct reader *r, size_t length)
{
	r->at += length;
	r->at += strspn(r->at, " \t");
	/* A line pasted from a header often ends with its comment. */
	if (!strncmp(r->at, "//", 2) || (!strncmp(r->at, "/*", 2) && is_last_comment(r->at)))
		r->at += strlen(r->at);
}

static bool take(struct reader *r, char mark)
{
	if (*r->at != mark)
		return false;
	advance(r, 1);
	return true;
}

static bool expect(struct reader *r, char mark)
{
	return take(r, mark) || refuse(r->c, here(r), "expected \"%c\"", mark);
}

static size_t word_length(const struct reader *r)
{
	size_t length = 0;

	while (g_ascii_isalnum(r->at[length]) || r->at[length] == '_')
		length++;
	return length;
}

static struct ctype unsigned_long(const struct reader *r)
{
	return (struct ctype){ compiler_word(r->c), true };
}

/* Takes the name of an integer or pointer type, if one comes next. */
static bool take_type(struct reader *r, struct ctype *type)
{
	const char *start = r->at;

	*type = CTYPE_INT;
	for (unsigned long_size = compiler_word(r->c);
	     ctype_add_word(type, r->at, word_length(r), long_size); advance(r, word_length(r)))
		if (g_str_has_prefix(r->at, "long"))
			long_size = 8; /* of a long long */
	if (r->at == start)
		return false;
	while (take(r, '*'))
		*type = unsigned_long(r);
	return true;
}

/* The size of a type such as `int` or `char[16]`, or else, if @or_number, a plain size. */
static bool read_size(struct reader *r, bool or_number, struct cvalue *size)
{
	struct cvalue count = { .bits = 1 };
	struct ctype type;

	if (!take_type(r, &type))
		return or_number ? read_expression(r, size) : give_up(r);
	if (take(r, '[') && !(read_expression(r, &count) && expect(r, ']')))
		return false;
	*size = cvalue_cast(type.size * count.bits, unsigned_long(r));
	return true;
}

static bool read_ioctl(struct reader *r, unsigned direction, struct cvalue *value)
{
	struct cvalue type, number, size = { 0 };

	if (!read_expression(r, &type) || !expect(r, ',') || !read_expression(r, &number))
		return false;
	if (direction && !(expect(r, ',') && read_size(r, true, &size)))
		return false;
	if (size.bits > IOCTL_MAX_SIZE)
		return refuse(r->c, here(r), "an ioctl number holds a size of at most %u bytes",
			      IOCTL_MAX_SIZE);
	*value = cvalue_cast(direction << IOCTL_DIRECTION_SHIFT | size.bits << IOCTL_SIZE_SHIFT |
				     type.bits << IOCTL_TYPE_SHIFT | number.bits,
			     CTYPE_UINT);
	return expect(r, ')');
}

static bool read_name(struct reader *r, struct cvalue *value)
{
	struct reader start = *r;
	struct symbol *name = symbols_intern(&r->c->symbols, r->at, word_length(r));
	uint64_t bits;

	advance(r, name->length);
	if (take(r, '(')) {
		if (!strcmp(name->text, "sizeof"))
			return read_size(r, false, value) && expect(r, ')');
		for (size_t i = 0; i < G_N_ELEMENTS(ioctl_macros); i++)
			if (!strcmp(name->text, ioctl_macros[i].name))
				return read_ioctl(r, ioctl_macros[i].direction, value);
		return give_up(&start);
	}
	if (!strcmp(name->text, "struct") || !strcmp(name->text, "union"))
		return give_up(&start);
	if (!constant_lookup(r->c, name, here(&start), &bits))
		return false;
	*value = cvalue_guess(bits);
	return true;
}

static bool read_number(struct reader *r, struct cvalue *value)
{
	bool binary = !g_ascii_strncasecmp(r->at, "0b", 2), decimal = *r->at != '0';
	struct ctype type = CTYPE_INT;
	char *end;

	errno = 0;

	uint64_t bits = g_ascii_strtoull(r->at + (binary ? 2 : 0), &end, binary ? 2 : 0);
	for (; *end && strchr("uUlL", *end); end++) {
		if (g_ascii_tolower(*end) == 'u')
			type.is_unsigned = true;
		else
			type.size = end[-1] == *end ? 8 : compiler_word(r->c);
	}
	if (errno || end != r->at + word_length(r))
		return refuse(r->c, here(r), "bad number; write a C integer of at most 64 bits");
	/* A literal takes the first type that holds it, but a decimal one skips unsigned int. */
	if (bits > UINT32_MAX || (bits > INT32_MAX && decimal && !type.is_unsigned))
		type.size = 8;
	if (bits > (type.size == 8 ? INT64_MAX : INT32_MAX))
		type.is_unsigned = true;
	*value = cvalue_cast(bits, type);
	advance(r, end - r->at);
	return true;
}

static bool read_primary(struct reader *r, struct cvalue *value)
{
	struct ctype type;

	if (g_ascii_isdigit(*r->at))
		return read_number(r, value);
	if (word_length(r))
		return read_name(r, value);
	if (r->at[0] == '\'' && g_ascii_isprint(r->at[1]) && r->at[1] != '\\' && r->at[2] == '\'') {
		*value = cvalue_cast(r->at[1], CTYPE_INT);
		advance(r, 3);
		return true;
	}
	if (!take(r, '('))
		return *r->at ? give_up(r) : refuse(r->c, here(r), "expected a value");
	if (!take_type(r, &type))
		return read_expression(r, value) && expect(r, ')');
	if (!expect(r, ')') || !read_operand(r, value))
		return false;
	*value = cvalue_cast(value->bits, type);
	return true;
}

static bool read_unary(struct reader *r, struct cvalue *value)
{
	char sign = *r->at;

	if (!sign || !strchr("+-~!", sign))
		return read_primary(r, value);
	advance(r, 1);
	if (!read_operand(r, value))
		return false;
	if (sign == '!')
		*value = cvalue_cast(!value->bits, CTYPE_INT);
	else if (sign != '+')
		*value = cvalue_cast(sign == '-' ? -value->bits : ~value->bits, value->type);
	return true;
}

/* Every recursion of the grammar passes through here. */
static bool read_nested(struct reader *r, bool (*read)(struct reader *r, struct cvalue *value),
			struct cvalue *value)
{
	if (!compiler_descend(r->c, here(r)))
		return false;

	bool ok = read(r, value);
	compiler_ascend(r->c);
	return ok;
}

static bool read_operand(struct reader *r, struct cvalue *value)
{
	return read_nested(r, read_unary, value);
}

static bool read_binary(struct reader *r, int precedence, struct cvalue *value)
{
	if (!read_operand(r, value))
		return false;
	for (const struct coperator *op;
	     (op = coperator_at(r->at)) && op->precedence > precedence;) {
		struct position position = here(r);
		struct cvalue right;

		advance(r, strlen(op->text));
		if (!read_binary(r, op->precedence, &right))
			return false;
		if (!coperator_apply(op, value, right))
			return refuse(r->c, position, "%s",
				      op->text[1]
					      ? "shift out of range; for 64 bits, start from 1ULL"
					      : "division by zero");
	}
	return true;
}

static bool read_expression(struct reader *r, struct cvalue *value)
{
	struct cvalue yes, no;

	if (!read_binary(r, 0, value))
		return false;
	if (!take(r, '?'))
		return true;
	if (!read_nested(r, read_expression, &yes) || !expect(r, ':') ||
	    !read_nested(r, read_expression, &no))
		return false;
	*value = cvalue_cast(value->bits ? yes.bits : no.bits, ctype_common(yes.type, no.type));
	return true;
}

bool cexpr_evaluate(struct compiler *c, const struct token *body, uint64_t *value)
{
	struct reader r = { c, body, body->symbol->text };
	struct cvalue result;

	if (!read_expression(&r, &result))
		return false;
	*value = result.bits;
	return !*r.at || give_up(&r);
}
