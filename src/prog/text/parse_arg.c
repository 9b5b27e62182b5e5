#include "prog/text/parser.h"

#include "base/text/nearest.h"
#include "prog/core/any.h"
#include "prog/core/arg.h"
#include "prog/core/limits.h"

#include <inttypes.h>
#include <string.h>

/* The first address that cannot be a process's own. */
#define USER_ADDRESS_END (1ull << 47)

void parse_auto(struct parser *parser, struct arg *arg)
{
	arg_set_default(parser->prog, arg);
	arg_mark_lengths(arg);
}

bool parse_separator(struct parser *parser, char closer)
{
	char expected[] = "\",\" or \"?\"";

	*strchr(expected, '?') = closer;
	return scanner_accept(parser->scanner, ',') || *parser->scanner->at == closer ||
	       scanner_unexpected(parser->scanner, expected);
}

static bool parse_definition(struct parser *parser, struct arg *arg)
{
	struct scanner *scanner = parser->scanner;
	const char *start = scanner->at;
	struct name name;

	if (!scanner_name(scanner, "the name of a result", &name) ||
	    !scanner_expect(scanner, '=') || !scanner_expect(scanner, '>'))
		return false;
	if (type_is_any_result(arg->type))
		arg_init(parser->prog, arg, arg->type, DIR_INOUT);
	if (!arg->defines)
		return scanner_fail(
			scanner, start,
			"%s cannot be set here: the call writes no resource to this place",
			name.text);
	g_hash_table_insert(parser->pending, g_strdup(name.text), GUINT_TO_POINTER(arg->defines));
	return true;
}

static bool parse_use(struct parser *parser, struct arg *arg)
{
	struct scanner *scanner = parser->scanner;
	const char *start = scanner->at;
	uint64_t divisor = 0, addend = 0;
	struct name name;

	if (!scanner_name(scanner, "a result", &name))
		return false;
	arg->uses = GPOINTER_TO_UINT(g_hash_table_lookup(parser->results, name.text));
	if (!arg->uses)
		return scanner_fail(scanner, start, "%s is not the result of an earlier call%s",
				    name.text,
				    g_ascii_isupper(*start) ? "; write constants as numbers" : "");
	if (arg->type->bit_length || arg->type->kind == TYPE_CSUM)
		return scanner_fail(scanner, start, "a bitfield or checksum cannot take a result");
	if (scanner_accept(scanner, '/') && !scanner_number(scanner, UINT16_MAX, &divisor))
		return false;
	if (scanner_accept(scanner, '+') && !scanner_number(scanner, UINT32_MAX, &addend))
		return false;
	arg->value = type_default(arg->type);
	arg->divisor = divisor;
	arg->addend = addend;
	return true;
}

static bool parse_special(struct parser *parser, struct arg *arg)
{
	const char *start = parser->scanner->at;
	uint64_t address;

	if (!scanner_number(parser->scanner, UINT64_MAX, &address))
		return false;
	/* Anything else could be the executor's own memory. */
	if (address >= WIRE_PAGE_SIZE && address < USER_ADDRESS_END)
		return scanner_fail(
			parser->scanner, start,
			"a bare address must be NULL or invalid; point to the data area "
			"with &AUTO or &(0x%llx)",
			TEXT_DATA_ADDRESS);
	arg_set_special(arg, address);
	return true;
}

static bool check_in_area(struct parser *parser, const char *where, uint64_t offset, uint64_t size)
{
	if (offset < WIRE_DATA_SIZE && size <= WIRE_DATA_SIZE - offset)
		return true;
	return scanner_fail(parser->scanner, where,
			    "this reaches outside the data area, 0x%llx to 0x%llx",
			    TEXT_DATA_ADDRESS, TEXT_DATA_ADDRESS + WIRE_DATA_SIZE - 1);
}

/* `(ADDRESS)` or `(ADDRESS/SIZE)`. */
static bool parse_address(struct parser *parser, uint64_t *offset, uint64_t *size)
{
	struct scanner *scanner = parser->scanner;

	if (!scanner_accept(scanner, '('))
		return scanner_unexpected(scanner, "AUTO or an address in parentheses");

	const char *start = scanner->at;
	if (!scanner_number(scanner, UINT64_MAX, offset) ||
	    (scanner_accept(scanner, '/') && !scanner_number(scanner, UINT64_MAX, size)))
		return false;
	*offset -= TEXT_DATA_ADDRESS;
	return check_in_area(parser, start, *offset, *size) && scanner_expect(scanner, ')');
}

static bool parse_vma(struct parser *parser, struct arg *arg)
{
	struct scanner *scanner = parser->scanner;
	uint64_t offset = WIRE_MAPPING_OFFSET, size = 0;

	if (!scanner_accept(scanner, '&'))
		return scanner_unexpected(scanner, "pages such as &(0x7f0000100000/0x1000)=nil");
	if (scanner_accept_word(scanner, "AUTO"))
		size = type_fewest(arg->type) * WIRE_PAGE_SIZE;
	else if (!parse_address(parser, &offset, &size))
		return false;
	arg->value = offset - offset % WIRE_PAGE_SIZE;
	arg->size = round_up(MAX(size, 1), WIRE_PAGE_SIZE);
	return !scanner_accept(scanner, '=') || scanner_accept_word(scanner, "nil") ||
	       scanner_unexpected(scanner, "nil");
}

/* A buffer that is @alone behind a pointer has no neighbours to run into. */
static bool parse_buffer(struct parser *parser, struct arg *arg, bool alone)
{
	struct scanner *scanner = parser->scanner;
	const struct type *type = arg->type;
	const char *start = scanner->at;
	g_autoptr(GString) bytes = g_string_new(NULL);

	if (!scanner_bytes(scanner, bytes))
		return false;

	uint64_t size = bytes->len;
	if (scanner_accept(scanner, '/') && !scanner_number(scanner, WIRE_DATA_SIZE, &size))
		return false;
	if (!type->varlen && !alone && size > type->size)
		return scanner_fail(scanner, start,
				    "%" PRIu64 " bytes do not fit in a field of %zu", size,
				    type->size);
	g_string_truncate(bytes, size);
	size = MAX(size, type_fewest(type));
	/* The data area is not cleared, so the kernel would read on into an older program's. */
	if (alone && type_is_terminated(type) && arg->dir != DIR_OUT && strlen(bytes->str) == size)
		size++;
	arg_set_bytes(parser->prog, arg, bytes->str, bytes->len, size);
	return true;
}

static bool parse_pointee(struct parser *parser, struct arg *pointee)
{
	if (scanner_accept_word(parser->scanner, "ANY")) {
		arg_init(parser->prog, pointee, &any_type, DIR_IN);
		return scanner_expect(parser->scanner, '=') && parse_arg(parser, pointee);
	}
	if (pointee->type->kind == TYPE_BUFFER && scanner_at_bytes(parser->scanner))
		return parse_buffer(parser, pointee, true);
	return parse_arg(parser, pointee);
}

static bool parse_pointer(struct parser *parser, struct arg *arg)
{
	struct scanner *scanner = parser->scanner;
	const char *start = scanner->at;

	arg_make_pointee(parser->prog, arg);
	if (*start && strchr("'\"{[@", *start))
		return parse_pointee(parser, arg->children);
	if (!scanner_accept(scanner, '&'))
		return scanner_unexpected(scanner, "a pointer such as &AUTO=... or 0x0");

	arg->automatic = scanner_accept_word(scanner, "AUTO");
	if (!arg->automatic && !parse_address(parser, &arg->value, &(uint64_t){ 0 }))
		return false;
	if (!scanner_accept(scanner, '='))
		arg_set_default(parser->prog, arg->children);
	else if (!parse_pointee(parser, arg->children))
		return false;
	return check_in_area(parser, start, arg->value, arg_size(arg->children));
}

static bool parse_struct(struct parser *parser, struct arg *arg)
{
	struct scanner *scanner = parser->scanner;

	if (!scanner_expect(scanner, '{'))
		return false;
	arg_make_fields(parser->prog, arg);
	if (parser->prog->exhausted)
		return scanner_fail(scanner, scanner->at, LIMIT_TOO_LARGE);
	for (size_t i = 0; i < arg->count; i++) {
		struct arg *field = &arg->children[i];

		if (type_is_padding(field->type) || *scanner->at == '}')
			arg_set_default(parser->prog, field);
		else if (!parse_arg(parser, field) || !parse_separator(parser, '}'))
			return false;
	}
	if (*scanner->at != '}' && !scanner_at_line_end(scanner))
		return scanner_fail(scanner, scanner->at, "%s has no more fields", arg->type->name);
	return scanner_expect(scanner, '}');
}

/* Returns a new, empty last element, or NULL if the program cannot hold it. */
static struct arg *append_element(struct prog *prog, struct arg *array)
{
	size_t count = array->count;

	/* There is room up to the next power of two. */
	if (!(count & (count - 1))) {
		if (!prog_can_hold(prog, 2 * count, sizeof(*array)))
			return NULL;

		struct arg *moved = prog_alloc(prog, MAX(2 * count, 1) * sizeof(*array));
		if (count)
			memcpy(moved, array->children, count * sizeof(*array));
		array->children = moved;
	}
	arg_init(prog, &array->children[count], array->type->element, array->dir);
	return &array->children[array->count++];
}

static bool is_run_of_consts(const struct type *array)
{
	return !array->varlen && array->element->kind == TYPE_CONST &&
	       array->element->format <= FORMAT_BIG_ENDIAN;
}

/* syzkaller writes such an array as the bytes that it has in memory. */
static bool parse_run_of_consts(struct parser *parser, struct arg *arg)
{
	struct scanner *scanner = parser->scanner;
	const struct type *element = arg->type->element;
	g_autoptr(GString) bytes = g_string_new(NULL);

	if (!scanner_bytes(scanner, bytes) ||
	    (scanner_accept(scanner, '/') &&
	     !scanner_number(scanner, WIRE_DATA_SIZE, &(uint64_t){ 0 })))
		return false;
	arg_make_elements(parser->prog, arg, type_fewest(arg->type));
	for (size_t at = 0; at < MIN(bytes->len, arg->count * element->size); at++) {
		size_t byte = at % element->size;

		if (element->format == FORMAT_BIG_ENDIAN)
			byte = element->size - 1 - byte;
		arg->children[at / element->size].value |= (uint64_t)(uint8_t)bytes->str[at]
							   << 8 * byte;
	}
	return true;
}

static bool parse_array(struct parser *parser, struct arg *arg)
{
	struct scanner *scanner = parser->scanner;
	uint64_t fewest = type_fewest(arg->type);

	if (scanner_at_bytes(scanner) && is_run_of_consts(arg->type))
		return parse_run_of_consts(parser, arg);
	if (!scanner_expect(scanner, '['))
		return false;
	while (*scanner->at != ']' || arg->count < fewest) {
		if (!arg->type->varlen && arg->count == fewest)
			return scanner_fail(scanner, scanner->at,
					    "this array has only %" PRIu64 " elements", fewest);

		struct arg *element = append_element(parser->prog, arg);
		if (!element)
			return scanner_fail(scanner, scanner->at, LIMIT_TOO_LARGE);
		if (*scanner->at == ']')
			arg_set_default(parser->prog, element);
		else if (!parse_arg(parser, element) || !parse_separator(parser, ']'))
			return false;
	}
	return scanner_expect(scanner, ']');
}

static bool parse_union(struct parser *parser, struct arg *arg)
{
	struct scanner *scanner = parser->scanner;
	const struct type *type = arg->type;
	const char *start = scanner->at;
	struct name name;
	struct nearest nearest = { .typed = name.text };

	if (!scanner_accept(scanner, '@')) {
		g_autofree char *example =
			g_strdup_printf("an option such as @%s", type->record.fields[0].name);

		return scanner_unexpected(scanner, example);
	}
	if (!scanner_name(scanner, "the name of an option", &name))
		return false;
	for (size_t i = 0; i < type->record.count; i++) {
		if (strcmp(type->record.fields[i].name, name.text) != 0)
			continue;
		arg_make_option(parser->prog, arg, i);
		if (scanner_accept(scanner, '='))
			return parse_arg(parser, arg->children);
		arg_set_default(parser->prog, arg->children);
		return true;
	}

	for (size_t i = 0; i < type->record.count; i++)
		nearest_offer(&nearest, type->record.fields[i].name);
	g_autofree char *hint = nearest_hint(&nearest);
	return scanner_fail(scanner, start, "%s has no option \"%s\"%s", type->name, name.text,
			    hint);
}

static bool parse_value(struct parser *parser, struct arg *arg)
{
	struct scanner *scanner = parser->scanner;
	bool is_address = arg->type->kind == TYPE_PTR || arg->type->kind == TYPE_VMA;

	if (scanner_accept_word(scanner, "AUTO")) {
		parse_auto(parser, arg);
		return true;
	}
	if (scanner_accept_word(scanner, "nil")) {
		if (is_address)
			arg_set_special(arg, 0);
		else
			arg_set_default(parser->prog, arg);
		return true;
	}
	if (is_address && scanner_at_number(scanner))
		return parse_special(parser, arg);

	switch (arg->type->kind) {
	case TYPE_VMA:
		return parse_vma(parser, arg);
	case TYPE_PTR:
		return parse_pointer(parser, arg);
	case TYPE_BUFFER:
		return parse_buffer(parser, arg, false);
	case TYPE_ARRAY:
		return parse_array(parser, arg);
	case TYPE_STRUCT:
		return parse_struct(parser, arg);
	case TYPE_UNION:
		return parse_union(parser, arg);
	default:
		return scanner_at_name(scanner) ? parse_use(parser, arg)
						: scanner_number(scanner, UINT64_MAX, &arg->value);
	}
}

bool parse_arg(struct parser *parser, struct arg *arg)
{
	struct scanner *scanner = parser->scanner;
	const char *start = scanner->at;

	if (parser->depth > LIMIT_DEPTH)
		return scanner_fail(scanner, start, LIMIT_TOO_DEEP);
	if (scanner_accept(scanner, '<') && !parse_definition(parser, arg))
		return false;

	parser->depth++;
	bool parsed = parse_value(parser, arg);
	parser->depth--;
	return parsed &&
	       (!parser->prog->exhausted || scanner_fail(scanner, start, LIMIT_TOO_LARGE));
}
