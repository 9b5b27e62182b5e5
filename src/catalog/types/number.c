/* The built-in types that are numbers. */
#include "catalog/types/builtin.h"

#include "catalog/parse/constant.h"
#include "catalog/types/flagset.h"

#include <inttypes.h>

static void set_size(const struct compiler *c, struct type *type, unsigned size)
{
	type->size = type->unit_size = size ?: compiler_word(c);
	type->align = MIN(type->size, compiler_word(c));
}

/* Either as it is, or with its sign extended. */
static bool check_fit(const struct use *use, const struct type *type, uint64_t value)
{
	if (value <= type_mask(type) || (value | type_mask(type)) == UINT64_MAX)
		return true;
	return refuse(use->c, expr_position(use->args[0]),
		      "0x%" PRIx64 " does not fit in %u bits; use a wider integer", value,
		      type_bits(type));
}

bool number_set_base(struct compiler *c, struct site site, const struct expr *base,
		     struct type *type)
{
	if (!base) {
		set_size(c, type, POINTER_SIZE);
		return true;
	}

	const struct type *integer = typing_compile(c, site, base);
	if (!integer)
		return false;
	if (integer->kind != TYPE_INT || integer->ranged || integer->format > FORMAT_BIG_ENDIAN)
		return refuse(c, expr_position(base),
			      "expected a plain integer type, such as int32");
	set_size(c, type, integer->unit_size);
	type->format = integer->format;
	type->bit_length = integer->bit_length;
	return true;
}

static bool start_integer(const struct use *use, struct type *type)
{
	const struct expr *expr = use->expr;
	uint64_t width;

	type->kind = TYPE_INT;
	type->step = 1;
	type->format = use->variant & NUMBER_BIG_ENDIAN ? FORMAT_BIG_ENDIAN : FORMAT_NATIVE;
	set_size(use->c, type, use->variant & ~NUMBER_BIG_ENDIAN);
	if (expr->atom_count == 1)
		return true;
	if (!constant_of_atom(use->c, &expr->atoms[1], &width))
		return false;
	if (expr->atom_count > 2 || !width || width > type_bits(type))
		return refuse(use->c, expr->atoms[1].position,
			      "a bitfield of %s has one width, from 1 to %u", type->name,
			      type_bits(type));
	type->bit_length = width;
	return true;
}

static bool set_range(const struct use *use, struct type *type)
{
	type->ranged = true;
	if (!constant_range(use->c, use->args[0], &type->min, &type->max) ||
	    !check_fit(use, type, type->min) || !check_fit(use, type, type->max))
		return false;
	/* In 0:-1, the end is the largest unsigned value. */
	if (type->max == UINT64_MAX && (int64_t)type->min >= 0)
		type->max = type_mask(type);
	if ((int64_t)type->min > (int64_t)type->max &&
	    (type->min > type->max || type->max > type_mask(type)))
		return refuse(use->c, expr_position(use->args[0]),
			      "this range runs backwards; write MIN:MAX");
	if (use->arg_count == 1)
		return true;
	return constant_of_expr(use->c, use->args[1], &type->step) &&
	       ((int64_t)type->step > 0 ||
		refuse(use->c, expr_position(use->args[1]), "a step is at least 1"));
}

bool number_int(const struct use *use, struct type *type)
{
	if (!start_integer(use, type))
		return false;
	if (!use->arg_count)
		return true;
	if (use->args[0]->atom_count > 1)
		return set_range(use, type);
	if (use->arg_count > 1)
		return refuse(use->c, expr_position(use->args[1]),
			      "only a range has a step; write %s[MIN:MAX, STEP]", type->name);

	const struct symbol *name = expr_head(use->args[0]);
	return name && name->flags ? number_flags(use, type) : number_const(use, type);
}

bool number_bool(const struct use *use, struct type *type)
{
	type->ranged = true;
	type->max = 1;
	return start_integer(use, type);
}

bool number_fileoff(const struct use *use G_GNUC_UNUSED, struct type *type)
{
	type->kind = TYPE_INT;
	type->step = 1;
	return true;
}

bool number_const(const struct use *use, struct type *type)
{
	type->kind = TYPE_CONST;
	return constant_of_expr(use->c, use->args[0], &type->constant.value) &&
	       check_fit(use, type, type->constant.value);
}

bool number_flags(const struct use *use, struct type *type)
{
	static const uint64_t nothing;
	const struct flagset *set = flagset_find(use->c, use->args[0], false);
	uint64_t bits = 0;

	if (!set)
		return false;
	type->kind = TYPE_FLAGS;
	type->flags.values = set->number_count ? set->numbers : &nothing;
	type->flags.count = MAX(set->number_count, 1);
	type->flags.bitmask = true;
	for (size_t i = 0; i < set->number_count && type->flags.bitmask; i++) {
		type->flags.bitmask = !(bits & set->numbers[i]);
		bits |= set->numbers[i];
	}
	return true;
}

bool number_likely(const struct use *use, struct type *type)
{
	if (!number_flags(use, type))
		return false;
	type->flags.bitmask = false;
	type->flags.is_open = true;
	return true;
}

bool number_proc(const struct use *use, struct type *type)
{
	type->kind = TYPE_PROC;
	if (!constant_of_expr(use->c, use->args[0], &type->proc.start) ||
	    !constant_of_expr(use->c, use->args[1], &type->proc.per_worker))
		return false;
	if (!type->proc.per_worker)
		return refuse(use->c, expr_position(use->args[1]),
			      "each worker needs at least 1 value");
	return check_fit(use, type, type->proc.start) &&
	       check_fit(use, type, type->proc.start + type->proc.per_worker - 1);
}

/* Notes the path in the first argument for references_check(), and returns its names. */
static const char *const *add_reference(const struct use *use, enum reference_need need)
{
	return typing_refer(use->c, (struct reference){ use->site.composite, use->args[0], need });
}

bool number_len(const struct use *use, struct type *type)
{
	type->kind = TYPE_LEN;
	type->len.kind = use->variant / NUMBER_LEN_KIND;
	type->len.unit_bits = use->variant % NUMBER_LEN_KIND;
	type->len.depth = use->args[0]->atom_count;
	type->len.path =
		add_reference(use, type->len.kind == LEN_OFFSET ? NEED_FIELD : NEED_ANYTHING);
	return type->len.path;
}

bool number_csum(const struct use *use, struct type *type)
{
	static const char *const kinds[] = { "inet", "pseudo", NULL };
	int kind = expr_choose_word(use->c, use->args[1], "checksum", kinds);

	if (kind < 0)
		return false;
	type->kind = TYPE_CSUM;
	type->csum.pseudo = kind;
	if (use->arg_count != (type->csum.pseudo ? 3 : 2) || use->args[0]->atom_count > 1)
		return refuse(use->c, expr_position(use->expr),
			      "write csum[FIELD, inet, int16be] or "
			      "csum[FIELD, pseudo, PROTOCOL, int16be]");

	const char *const *path = add_reference(use, NEED_ANYTHING);
	if (!path)
		return false;
	type->csum.target = path[0];
	return !type->csum.pseudo || constant_of_expr(use->c, use->args[2], &type->csum.protocol);
}

bool number_fmt(const struct use *use, struct type *type)
{
	static const char *const names[] = { "dec", "hex", "oct", NULL };
	static const unsigned sizes[] = { 20, 18, 23 };
	int index = expr_choose_word(use->c, use->args[0], "format", names);
	struct site site = { .composite = use->site.composite, .in_register = true };
	const struct type *value = index < 0 ? NULL : typing_compile(use->c, site, use->args[1]);
	bool optional = type->optional;

	if (!value)
		return false;
	if (!type_is_number(value) || value->kind == TYPE_CSUM || value->bit_length ||
	    value->format > FORMAT_BIG_ENDIAN)
		return refuse(use->c, expr_position(use->args[1]),
			      "fmt cannot print this; use an integer, flags or a resource");
	*type = *value;
	type->optional |= optional;
	type->format = FORMAT_DECIMAL + index;
	type->size = sizes[index];
	type->align = 1;
	return true;
}

bool number_plus(const struct use *use, struct type *type)
{
	const struct type *value = typing_compile(use->c, use->site, use->args[0]);
	bool optional = type->optional;

	if (!value)
		return false;
	if (value->kind != TYPE_RESOURCE || value->ranged)
		return refuse(use->c, expr_position(use->args[0]),
			      "plus adds to a resource; for a number, write int32[MIN:MAX]");
	*type = *value;
	type->optional |= optional;
	type->ranged = true;
	return constant_range(use->c, use->args[1], &type->min, &type->max) &&
	       ((type->min <= type->max && type->max <= UINT32_MAX) ||
		refuse(use->c, expr_position(use->args[1]),
		       "plus adds from 0 to 0xffffffff; write MIN:MAX within that"));
}
