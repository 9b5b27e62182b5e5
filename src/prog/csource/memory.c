/* What a call's pointers lead to, as assignments in C. Constants come from render_pointee(). */
#include "prog/csource/writer.h"

#include "prog/core/arg.h"
#include "prog/disks/disk_calls.h"
#include "prog/encode/render.h"

#include <string.h>

#define LONGEST_LISTED_ARRAY 8 /* of plain numbers; a longer one is written as bytes */
#define SHORTEST_RUN 32        /* of one byte, that is worth a memset() */

static const char *const text_formats[] = {
	[FORMAT_DECIMAL] = "%020lu",
	[FORMAT_HEX] = "0x%016lx",
	[FORMAT_OCTAL] = "%023lo",
};

struct pointee {
	struct writer *writer;
	GString *out;
	uint64_t start, size; /* in the data area */
	uint8_t *bytes;
	bool *written; /* for each byte */
};

static void *address_of(uint64_t offset)
{
	return (void *)(uintptr_t)(WIRE_DATA_ADDRESS + offset);
}

/* The fields and indexes that lead from the pointee to @place, or else the pointer's own name. */
static void append_path(GString *out, const struct place *place)
{
	const struct place *up = place->up;

	if (!up) {
		g_string_append(out,
				place->call->syscall->args[place->arg - place->call->args].name);
		return;
	}

	const struct type *type = up->arg->type;
	size_t index = type->kind == TYPE_UNION ? up->arg->value
						: (size_t)(place->arg - up->arg->children);
	append_path(out, up);
	if (type->kind == TYPE_ARRAY)
		g_string_append_printf(out, "[%zu]", index);
	else if (type->kind != TYPE_PTR)
		g_string_append_printf(out, ".%s", type->record.fields[index].name);
}

/* Ends the statement that is in @code, which touches memory up to @end. */
static void add_statement(struct writer *writer, GString *out, const GString *code, uint64_t end,
			  const struct place *place)
{
	g_autoptr(GString) name = g_string_new(NULL);

	if (end > writer->unsafe_from) {
		writer_use(writer, SNIPPET_GUARD);
		g_string_append_printf(out, "\tGUARDED(%s);", code->str);
	} else {
		g_string_append_printf(out, "\t%s;", code->str);
	}
	if (place)
		append_path(name, place);
	if (place && type_is_number(place->arg->type) && place->arg->type->bit_length)
		g_string_append_printf(name, " = %#" PRIx64 ", and the bits beside it",
				       render_value(place->arg, writer->worker));
	source_append_note(out, place ? name->str : NULL);
	g_string_append_c(out, '\n');
}

static size_t run_length(const uint8_t *bytes, size_t size)
{
	size_t length = 1;

	while (length < size && bytes[length] == bytes[0])
		length++;
	return length;
}

static size_t length_before_run(const uint8_t *bytes, size_t size)
{
	size_t length = 0, run;

	while (length < size && (run = run_length(bytes + length, size - length)) < SHORTEST_RUN)
		length += run;
	return length;
}

static void write_bytes(struct pointee *pointee, const struct place *place, size_t at, size_t size)
{
	g_autoptr(GString) code = g_string_new(NULL);

	for (size_t end = at + size, length; at < end; at += length, place = NULL) {
		const uint8_t *bytes = pointee->bytes + at;
		void *address = address_of(pointee->start + at);

		length = length_before_run(bytes, end - at);
		if (length) {
			g_string_printf(code, "memcpy((void *)%p, ", address);
			source_append_literal(code, bytes, length - !bytes[length - 1]);
			g_string_append_printf(code, ", %zu)", length);
		} else {
			length = run_length(bytes, end - at);
			g_string_printf(code, "memset((void *)%p, %#x, %zu)", address, *bytes,
					length);
		}
		add_statement(pointee->writer, pointee->out, code, pointee->start + at + length,
			      place);
	}
}

static bool is_word(size_t size)
{
	return size == 1 || size == 2 || size == 4 || size == 8;
}

static bool is_swapped(const struct type *type, size_t size)
{
	return type_is_number(type) && type->format == FORMAT_BIG_ENDIAN && size > 1;
}

static void append_assignment(GString *code, const struct place *place, uint64_t offset,
			      size_t size, const char *value)
{
	g_string_append_printf(code, "*(uint%zu_t *)%p = ", 8 * size, address_of(offset));
	if (is_swapped(place->arg->type, size))
		g_string_append_printf(code, "htobe%zu(%s)", 8 * size, value);
	else
		g_string_append(code, value);
}

static void write_word(struct pointee *pointee, const struct place *place, size_t at, size_t size)
{
	g_autoptr(GString) code = g_string_new(NULL), number = g_string_new(NULL);
	const struct type *type = place->arg->type;
	uint64_t value = 0;

	for (size_t i = 0; i < size; i++)
		value = value << 8 |
			pointee->bytes[at + (is_swapped(type, size) ? i : size - 1 - i)];
	source_append_number(number, type, value);
	append_assignment(code, place, pointee->start + at, size, number->str);
	add_statement(pointee->writer, pointee->out, code, pointee->start + at + size, place);
}

static void write_use(struct writer *writer, GString *out, const struct place *place)
{
	g_autoptr(GString) code = g_string_new(NULL), value = g_string_new(NULL);
	const struct type *type = place->arg->type;

	source_append_use(writer, place, value);
	if (type->format >= FORMAT_DECIMAL) {
		writer_use(writer, SNIPPET_FORMAT);
		g_string_printf(code, "put_text((void *)%p, \"%s\", %s)", address_of(place->offset),
				text_formats[type->format], value->str);
	} else {
		append_assignment(code, place, place->offset, type->size, value->str);
	}
	add_statement(writer, out, code, place->offset + type->size, place);
}

static bool is_long_plain_array(const struct arg *arg)
{
	if (arg->type->kind != TYPE_ARRAY || arg->count <= LONGEST_LISTED_ARRAY)
		return false;
	for (size_t i = 0; i < arg->count; i++) {
		if (!type_is_number(arg->children[i].type) || arg->children[i].uses)
			return false;
	}
	return true;
}

static bool write_field(const struct place *place, void *data)
{
	struct pointee *pointee = data;
	const struct arg *arg = place->arg;
	const struct type *type = arg->type;
	uint64_t at = place->offset - pointee->start, size = arg_size(arg);

	if (type->kind >= TYPE_ARRAY && !is_long_plain_array(arg))
		return true;
	if (!arg_has_input(arg) || at >= pointee->size)
		return false;
	if (type_is_number(type) && type->bit_length)
		size = MAX(type->unit_size, (type->bit_offset + type->bit_length + 7) / 8);
	size = MIN(size, pointee->size - at);

	memset(pointee->written + at, true, size);
	if (arg->uses)
		write_use(pointee->writer, pointee->out, place);
	else if (type->kind < TYPE_BUFFER && is_word(size))
		write_word(pointee, place, at, size);
	else
		write_bytes(pointee, place, at, size);
	return false;
}

static void write_pointee(struct writer *writer, const struct place *pointer, size_t size)
{
	g_autofree uint8_t *bytes = g_malloc(size);
	g_autofree bool *written = g_new0(bool, size);
	g_autoptr(GString) fields = g_string_new(NULL), code = g_string_new(NULL);
	struct pointee pointee = { writer, fields, pointer->arg->value, size, bytes, written };

	render_pointee(pointer, writer->worker, bytes);
	walk_children(pointer, write_field, &pointee);
	/* Padding and output are zeros. */
	if (memchr(written, false, size)) {
		g_string_printf(code, "memset((void *)%p, 0, %zu)", address_of(pointee.start),
				size);
		add_statement(writer, writer->out, code, pointee.start + size, NULL);
	}
	g_string_append(writer->out, fields->str);
}

struct inputs {
	struct writer *writer;
	uint64_t end; /* of the pointees so far */
	bool may_overlap;
};

static bool write_input(const struct place *place, void *data)
{
	struct inputs *inputs = data;
	const struct arg *arg = place->arg;

	if (place_is_image(place))
		return false;
	if (arg->type->kind != TYPE_PTR || !arg->count || !arg_has_input(arg->children))
		return true;

	size_t size = arg_size(arg->children);
	if (size) {
		write_pointee(inputs->writer, place, size);
		inputs->may_overlap |= arg->value < inputs->end;
		inputs->end = MAX(inputs->end, arg->value + size);
	}
	return true;
}

static bool rewrite_use(const struct place *place, void *data)
{
	struct writer *writer = data;

	if (place->arg->uses && place->in_memory && place->arg->dir != DIR_OUT)
		write_use(writer, writer->out, place);
	return true;
}

void source_write_inputs(struct writer *writer, const struct call *call)
{
	struct inputs inputs = { .writer = writer };

	walk_call(call, write_input, &inputs);
	/* The executor writes results last, so no other pointee covers one. */
	if (inputs.may_overlap)
		walk_call(call, rewrite_use, writer);
}

struct fetches {
	struct writer *writer;
	GString *out;
};

static bool write_fetch(const struct place *place, void *data)
{
	const struct fetches *fetches = data;
	const struct variable *variable = &fetches->writer->variables[place->arg->defines];
	const struct type *type = place->arg->type;

	if (!variable->read || !place->in_memory || !is_word(type->size))
		return true;

	g_autoptr(GString) code = g_string_new(NULL);
	size_t bits = 8 * type->size;
	if (is_swapped(type, type->size))
		g_string_printf(code, "r%u = be%zutoh(*(uint%zu_t *)%p)", variable->number, bits,
				bits, address_of(place->offset));
	else
		g_string_printf(code, "r%u = *(uint%zu_t *)%p", variable->number, bits,
				address_of(place->offset));
	g_string_append_c(fetches->out, '\t');
	add_statement(fetches->writer, fetches->out, code, place->offset + type->size, place);
	if (variable->flagged)
		g_string_append_printf(fetches->out, "\t\tr%u_made = 1;\n", variable->number);
	return true;
}

void source_write_fetches(struct writer *writer, const struct call *call, GString *out)
{
	walk_call(call, write_fetch, &(struct fetches){ writer, out });
}
