/* The built-in types that are addresses or runs of memory. */
#include "catalog/types/builtin.h"

#include "catalog/core/limits.h"
#include "catalog/parse/constant.h"
#include "catalog/types/flagset.h"
#include "catalog/types/layout.h"

#include <string.h>

static void start_address(const struct use *use, struct type *type, enum type_kind kind)
{
	type->kind = kind;
	type->size = type->unit_size = use->variant ?: compiler_word(use->c);
	type->align = compiler_word(use->c);
}

static void start_buffer(struct type *type, enum buffer_kind kind)
{
	type->kind = TYPE_BUFFER;
	type->align = 1;
	type->varlen = true;
	type->buffer.kind = kind;
}

static void fix_size(struct type *type, size_t size)
{
	type->varlen = false;
	type->ranged = true;
	type->size = type->min = type->max = size;
}

static bool set_counts(const struct use *use, const struct expr *range, struct type *type)
{
	type->ranged = true;
	if (!constant_range(use->c, range, &type->min, &type->max))
		return false;
	if (type->max > MAX_TYPE_SIZE)
		return refuse(use->c, expr_position(range),
			      "a count runs from 0 to the limit of %u", MAX_TYPE_SIZE);
	return type->min <= type->max ||
	       refuse(use->c, expr_position(range), "this range runs backwards; write MIN:MAX");
}

static bool start_pointer(const struct use *use, struct type *type)
{
	static const char *const names[] = {
		[DIR_IN] = "in",
		[DIR_OUT] = "out",
		[DIR_INOUT] = "inout",
		NULL,
	};
	int dir = expr_choose_word(use->c, use->args[0], "direction", names);

	if (dir < 0)
		return false;
	start_address(use, type, TYPE_PTR);
	type->ptr.dir = dir;
	return true;
}

bool memory_ptr(const struct use *use, struct type *type)
{
	return start_pointer(use, type) &&
	       typing_point(use->c, use->site.composite, type, use->args[1]);
}

bool memory_buffer(const struct use *use, struct type *type)
{
	static const struct type bytes = {
		.kind = TYPE_BUFFER,
		.name = "array",
		.varlen = true,
		.align = 1,
	};

	type->ptr.to = &bytes;
	return start_pointer(use, type);
}

bool memory_vma(const struct use *use, struct type *type)
{
	start_address(use, type, TYPE_VMA);
	return !use->arg_count || set_counts(use, use->args[0], type);
}

static bool is_plain_byte(const struct type *type)
{
	return type->kind == TYPE_INT && type->size == 1 && !type->ranged && !type->bit_length;
}

bool memory_array(const struct use *use, struct type *type)
{
	struct site site = { .composite = use->site.composite };

	if (use->arg_count > 1 && !set_counts(use, use->args[1], type))
		return false;

	unsigned outer_list = use->c->list_depth;
	if (!type->min)
		use->c->list_depth = use->c->depth;

	const struct type *element = typing_compile(use->c, site, use->args[0]);
	use->c->list_depth = outer_list;
	if (!element ||
	    !layout_check_size(use->c, expr_position(use->expr), type->min * element->size))
		return false;
	if (is_plain_byte(element)) {
		start_buffer(type, BUFFER_BLOB);
	} else {
		type->kind = TYPE_ARRAY;
		type->element = element;
		type->align = element->align;
	}
	type->varlen = element->varlen || !type->ranged || type->min != type->max;
	type->size = type->varlen ? 0 : type->min * element->size;
	return true;
}

/* Pads each string to the size of @type if it has one, and else gives it one if all agree. */
static bool set_strings(const struct use *use, const struct symbol *const *strings, size_t count,
			struct type *type)
{
	struct bytes *values = arena_new(use->c->output, struct bytes, count);
	struct position position = expr_position(use->args[0]);
	bool same = true;

	for (size_t i = 0; i < count; i++) {
		size_t size = strings[i]->length + !type->buffer.no_nul;

		if (!compiler_spend(use->c, position, 1))
			return false;
		if (!type->varlen && size > type->size)
			return refuse(use->c, position,
				      "a string of %zu bytes does not fit in %zu; raise the size",
				      size, type->size);
		/* A symbol's text ends with a NUL already. */
		values[i] = (struct bytes){ strings[i]->text, size };
		if (size < type->size) {
			char *padded = arena_alloc(use->c->output, type->size);

			memcpy(padded, strings[i]->text, size);
			values[i] = (struct bytes){ padded, type->size };
		}
		same &= values[i].size == values[0].size;
	}
	type->buffer.values = values;
	type->buffer.count = count;
	if (same)
		fix_size(type, values[0].size);
	return true;
}

bool memory_string(const struct use *use, struct type *type)
{
	start_buffer(type, BUFFER_STRING);
	type->buffer.no_nul = use->variant;
	if (!use->arg_count)
		return true;
	if (use->arg_count > 1) {
		uint64_t size;

		if (!constant_of_expr(use->c, use->args[1], &size) ||
		    !layout_check_size(use->c, expr_position(use->args[1]), size))
			return false;
		fix_size(type, size);
	}
	if (expr_is(use->args[0], "filename")) {
		type->buffer.kind = BUFFER_FILENAME;
		return true;
	}
	if (expr_single(use->args[0], TOKEN_STRING)) {
		const struct symbol *literal = use->args[0]->atoms[0].symbol;

		return set_strings(use, &literal, 1, type);
	}

	const struct flagset *set = flagset_find(use->c, use->args[0], true);
	return set && set_strings(use, set->strings, set->string_count, type);
}

bool memory_filename(const struct use *use G_GNUC_UNUSED, struct type *type)
{
	start_buffer(type, BUFFER_FILENAME);
	return true;
}

bool memory_glob(const struct use *use, struct type *type)
{
	start_buffer(type, BUFFER_STRING);
	if (!expr_single(use->args[0], TOKEN_STRING))
		return refuse(use->c, expr_position(use->args[0]), "expected a pattern in quotes");
	type->buffer.glob = use->args[0]->atoms[0].symbol->text;
	return true;
}

bool memory_modalias(const struct use *use, struct type *type)
{
	if (!memory_glob(use, type))
		return false;
	type->buffer.modalias = g_steal_pointer(&type->buffer.glob);
	return true;
}

bool memory_text(const struct use *use, struct type *type)
{
	/* Code is random bytes to us, so any name of a machine will do. */
	start_buffer(type, BUFFER_BLOB);
	return expr_single(use->args[0], TOKEN_NAME) ||
	       refuse(use->c, expr_position(use->args[0]), "expected a machine, such as x86_64");
}

bool memory_blob(const struct use *use, struct type *type)
{
	start_buffer(type, BUFFER_BLOB);
	type->buffer.is_image = use->variant;
	if (!use->variant)
		fix_size(type, 0);
	return true;
}
