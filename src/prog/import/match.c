#include "prog/import/match.h"

#include "base/text/hex.h"

#include <fcntl.h>
#include <inttypes.h>
#include <string.h>

#define LONGEST_PATH 256
#define MOST_BYTES 256
#define LARGEST_OUTPUT 4096
#define MOST_ELEMENTS 4
#define MOST_FILES 64
#define DEEPEST 4

/* The arguments that choose what a call does come first. Later consts of 0 are mostly unused. */
#define CHOOSING_ARGUMENTS 2

enum score {
	SCORE_LISTED_TEXT = 6,
	SCORE_CONST = 2,
	SCORE_GUESS = -1,
	SCORE_DEFAULT = -2,
};

struct matcher {
	const struct seen_call *call;
	const struct history *history;
	struct match *match;
	bool fits, opens_folder;
};

/* A number, or the address of something larger. */
struct value {
	uint64_t number;
	bool is_known;
	uint64_t following; /* the argument or field after it, which is often its size */
	enum dir dir;
	unsigned depth;
};

static void write_at(struct matcher *m, const struct type *type, struct value at);

static int depth_of(const struct resource *kind)
{
	return kind ? 1 + depth_of(kind->parent) : 0;
}

static void put(struct matcher *m, const char *text)
{
	g_string_append(m->match->text, text);
}

static void put_number(struct matcher *m, const char *before, uint64_t number)
{
	g_string_append_printf(m->match->text, "%s%#" PRIx64, before, number);
}

static unsigned add_made(struct matcher *m, const struct resource *kind, uint64_t value)
{
	struct handle made = { kind, value, m->history->next_id + m->match->makes->len };

	g_array_append_val(m->match->makes, made);
	return made.id;
}

static void write_resource(struct matcher *m, const struct resource *wanted, struct value value)
{
	const struct handle *known =
		m->history->find(m->history->data, wanted, (uint32_t)value.number);

	if (value.dir == DIR_OUT) {
		g_string_append_printf(m->match->text, "<r%u=>-1",
				       add_made(m, wanted, (uint32_t)value.number));
		return;
	}
	for (size_t i = 0; !known && i < wanted->value_count; i++) {
		if ((uint32_t)wanted->values[i] == (uint32_t)value.number) {
			put_number(m, "", wanted->values[i]);
			return;
		}
	}
	if (!known && !resource_is_descriptor(wanted)) {
		m->match->score += SCORE_DEFAULT;
		put(m, "AUTO");
	} else if (!known) {
		m->match->score += SCORE_GUESS * depth_of(wanted);
		g_array_append_vals(m->match->uses,
				    &(struct handle){ wanted, (uint32_t)value.number, 0 }, 1);
		put(m, MATCH_UNKNOWN);
	} else {
		bool is_one = resource_is(known->kind, wanted);

		m->fits &= is_one || resource_is(wanted, known->kind);
		m->match->score += (is_one ? 1 : SCORE_GUESS) * depth_of(wanted);
		g_array_append_vals(m->match->uses, known, 1);
		g_string_append_printf(m->match->text, "r%u", known->id);
	}
}

/* A range may be there to keep the guest alive, so a value outside it gives way to the default. */
static void write_number(struct matcher *m, const struct type *type, struct value value)
{
	int64_t number = type->unit_size == sizeof(int32_t) || value.number == UINT32_MAX
				 ? (int32_t)value.number
				 : (int64_t)value.number;
	bool is_outside = type->kind == TYPE_INT && type->ranged &&
			  (uint64_t)number - type->min > type->max - type->min;

	if (type->kind == TYPE_RESOURCE && value.is_known) {
		write_resource(m, type->resource, value);
	} else if (type->kind == TYPE_PROC) {
		put(m, "0"); /* the same port everywhere, so that a client finds its server */
	} else if ((type->kind == TYPE_INT || type->kind == TYPE_FLAGS) && value.is_known &&
		   value.dir != DIR_OUT && type->format == FORMAT_NATIVE && !is_outside) {
		put_number(m, "", type->kind == TYPE_FLAGS ? value.number : (uint64_t)number);
	} else {
		m->match->score += is_outside && !value.depth ? SCORE_DEFAULT : 0;
		put(m, "AUTO");
	}
}

static char *read_text(const struct seen_call *call, uint64_t address)
{
	char text[LONGEST_PATH] = "";

	for (size_t i = 0; i < sizeof(text) - 1; i++)
		if (!call->read(call, address + i, &text[i], 1) || !text[i])
			break;
	return g_strdup(text);
}

static bool guest_has(const char *path)
{
	return g_str_has_prefix(path, "/dev/") || g_str_has_prefix(path, "/proc/") ||
	       g_str_has_prefix(path, "/sys/") || !*path;
}

static void put_bytes(struct matcher *m, const char *bytes, size_t size)
{
	put(m, "\"");
	hex_append(m->match->text, bytes, size);
	put(m, "\"");
}

static void write_path(struct matcher *m, const char *path)
{
	GPtrArray *files = m->history->files;
	unsigned index = files->len;

	if (guest_has(path)) {
		put_bytes(m, path, strlen(path) + 1);
		return;
	}
	if (m->opens_folder) {
		put(m, "'.'");
		return;
	}
	if (!g_ptr_array_find_with_equal_func(files, path, g_str_equal, &index) &&
	    files->len < MOST_FILES)
		g_ptr_array_add(files, g_strdup(path));
	g_string_append_printf(m->match->text, "'./file%u'", MIN(index, MOST_FILES - 1));
}

static void write_text(struct matcher *m, const struct type *type, uint64_t address)
{
	g_autofree char *text = read_text(m->call, address);
	bool is_listed = false;

	for (size_t i = 0; i < type->buffer.count; i++)
		is_listed |=
			!strncmp(type->buffer.values[i].data, text, type->buffer.values[i].size);
	m->fits &= is_listed || !(type->buffer.count || type->buffer.glob);
	m->match->score += is_listed ? SCORE_LISTED_TEXT : 0;
	if (type->buffer.kind == BUFFER_FILENAME)
		write_path(m, text);
	else
		put_bytes(m, text, strlen(text) + !type->buffer.no_nul);
}

static void write_buffer(struct matcher *m, const struct type *type, struct value at)
{
	char bytes[MOST_BYTES];
	size_t size = MIN(at.following, sizeof(bytes));
	bool has_any_size = type->varlen && !type->ranged;

	if (type->buffer.kind != BUFFER_BLOB && at.dir == DIR_IN && type->varlen)
		write_text(m, type, at.number);
	else if (has_any_size && at.dir == DIR_OUT)
		put_number(m, "\"\"/", MIN(at.following, LARGEST_OUTPUT));
	else if (has_any_size && m->call->read(m->call, at.number, bytes, size))
		put_bytes(m, bytes, size);
	else
		put(m, "AUTO");
}

static void write_value(struct matcher *m, const struct type *type, struct value value)
{
	if (type->kind != TYPE_PTR) {
		write_number(m, type, value);
	} else if (value.is_known && !value.number) {
		m->match->score += type->optional ? 0 : SCORE_GUESS;
		put(m, "nil");
	} else if (!value.is_known || value.depth++ == DEEPEST) {
		put(m, "AUTO");
	} else {
		value.dir = type->ptr.dir;
		put(m, "&AUTO=");
		write_at(m, type->ptr.to, value);
	}
}

static bool read_number(const struct matcher *m, const struct type *type, uint64_t address,
			uint64_t *number)
{
	*number = 0;
	return type->size <= sizeof(*number) && !type->bit_length &&
	       m->call->read(m->call, address, number, type->size);
}

static void write_struct(struct matcher *m, const struct type *type, struct value at)
{
	const char *comma = "";

	put(m, "{");
	for (size_t i = 0; i < type->record.count;
	     at.number += type->record.fields[i++].type->size) {
		const struct field *field = &type->record.fields[i];
		struct value inner = { .number = at.number,
				       .dir = field->dir == DIR_INHERIT ? at.dir : field->dir,
				       .depth = at.depth };

		if (field->type->kind == TYPE_CONST && field->type->constant.padding)
			continue;
		if (i + 1 < type->record.count)
			read_number(m, field[1].type, at.number + field->type->size,
				    &inner.following);
		put(m, comma);
		write_at(m, field->type, inner);
		comma = ", ";
	}
	put(m, "}");
}

static void write_array(struct matcher *m, const struct type *type, struct value at)
{
	uint64_t count = MIN(at.following, MOST_ELEMENTS);

	put(m, "[");
	for (count = type->ranged ? CLAMP(count, type->min, type->max) : count; count--;) {
		write_at(m, type->element, at);
		put(m, count ? ", " : "");
		at.number += type->element->size;
	}
	put(m, "]");
}

/* Unions keep their defaults: they are mostly addresses, which mean nothing in a guest. */
static void write_at(struct matcher *m, const struct type *type, struct value at)
{
	if (type->kind == TYPE_BUFFER) {
		write_buffer(m, type, at);
	} else if (type->kind == TYPE_STRUCT && !type->varlen) {
		write_struct(m, type, at);
	} else if (type->kind == TYPE_ARRAY && !type->element->varlen &&
		   type->min <= MOST_ELEMENTS) {
		write_array(m, type, at);
	} else if (type->kind <= TYPE_PTR) {
		at.is_known = read_number(m, type, at.number, &at.number);
		write_value(m, type, at);
	} else {
		put(m, "AUTO");
	}
}

static struct value argument_of(const struct catalog *catalog, const struct seen_call *call,
				size_t index)
{
	struct value value = { .number = call->arguments[index], .is_known = !call->spelt[index] };
	g_auto(GStrv) words = g_strsplit(call->spelt[index] ?: "", "|", 0);

	/* A flag that no description uses is left out. */
	for (char **word = words; *word; word++) {
		char *end;
		uint64_t part = g_ascii_strtoull(*word, &end, 0);

		value.is_known |= !*end || catalog_constant(catalog, *word, &part);
		value.number |= part;
	}
	return value;
}

static void score_const(struct matcher *m, const struct type *type, struct value value,
			size_t index)
{
	uint32_t difference = value.number ^ type->constant.value;

	/* Sockets and descriptors take these two along with their kind. */
	if (value.is_known && !(difference & ~(O_CLOEXEC | O_NONBLOCK)))
		m->match->score += type->constant.value ? SCORE_CONST : 0;
	else if (!type->constant.value && index >= CHOOSING_ARGUMENTS)
		m->match->score += SCORE_GUESS;
	else
		m->fits = false;
}

/* The guest has none of the program's files, so opening one makes it. */
static void make_opens_create(struct matcher *m, struct value *values)
{
	const struct seen_call *call = m->call;
	size_t path = g_str_equal(call->name, "openat");
	g_autofree char *text = path || g_str_equal(call->name, "open")
					? read_text(call, call->arguments[path])
					: NULL;

	m->opens_folder = text && values[path + 1].number & O_DIRECTORY;
	if (!text || m->opens_folder || guest_has(text))
		return;
	values[path + 1].number = (values[path + 1].number & ~O_EXCL) | O_CREAT;
	values[path + 2].number = S_IRUSR | S_IWUSR;
	values[path + 1].is_known = true;
}

struct match *match_new(const struct catalog *catalog, const struct syscall *variant,
			const struct seen_call *call, const struct history *history)
{
	g_autoptr(Match) match = g_new(struct match, 1);
	struct matcher m = { call, history, match, .fits = true };
	struct value values[SEEN_ARGUMENTS + 1] = { 0 };

	*match = (struct match){ 0, g_string_new(NULL),
				 g_array_new(false, false, sizeof(struct handle)),
				 g_array_new(false, false, sizeof(struct handle)) };
	for (size_t i = 0; i < SEEN_ARGUMENTS; i++)
		values[i] = argument_of(catalog, call, i);
	make_opens_create(&m, values);
	if (variant->ret && call->result >= 0)
		g_string_printf(match->text,
				"r%u = ", add_made(&m, variant->ret->resource, call->result));
	g_string_append_printf(match->text, "%s(", variant->name);
	for (size_t i = 0; m.fits && i < variant->arg_count; i++) {
		if (variant->args[i].type->kind == TYPE_CONST)
			score_const(&m, variant->args[i].type, values[i], i);
		values[i].following = values[i + 1].number;
		put(&m, i ? ", " : "");
		write_value(&m, variant->args[i].type, values[i]);
	}
	put(&m, ")\n");
	return m.fits ? g_steal_pointer(&match) : NULL;
}

void match_free(struct match *match)
{
	if (!match)
		return;
	g_string_free(match->text, true);
	g_array_unref(match->uses);
	g_array_unref(match->makes);
	g_free(match);
}
