#include "watch/field.h"

#include "base/failure.h"
#include "watch/btf/member.h"
#include "watch/btf/naming.h"
#include "watch/syntax.h"

#include <inttypes.h>
#include <string.h>

#define MAX_OFFSET INT32_MAX /* eBPF adds a signed 32-bit number */
#define MAX_NAMED_BITS 6     /* each combination of them gets a name */

/* What the part of the expression so far stands for. With hops, it lies at the last of them. */
struct value {
	const struct function *function;
	GError **err;
	struct watch_field field; /* its size is 0 unless this is a number or a pointer */
	struct type type;
	unsigned stars;  /* that a cast put after the type */
	bool is_address; /* of an array, cast to a pointer: to follow it takes no load */
	const char *bit_names[64];
};

#define refuse(value, ...) fail((value)->err, FAILURE_INPUT, __VA_ARGS__)

static bool is_pointer(const struct value *value)
{
	return value->stars || btf_is_ptr(value->type.btf);
}

static void set_type(struct value *value, struct type type, unsigned stars)
{
	struct watch_field *field = &value->field;
	uint64_t size = stars ? sizeof(uint64_t) : type_size(type);

	value->type = type;
	value->stars = stars;
	bool is_loadable = size <= sizeof(uint64_t) && !(size & (size - 1));
	field->size = (is_pointer(value) || type_is_integer(type)) && is_loadable ? size : 0;
	field->shift = 0;
	field->bits = field->size * 8;
	field->is_signed = !stars && type_is_signed(type);
	field->mask = UINT64_MAX;
}

static bool need_number(const struct value *value)
{
	if (value->field.size && !value->is_address)
		return true;
	if (value->is_address || btf_is_array(value->type.btf))
		return refuse(value, "that is an array; choose an element, as with [0]");
	if (btf_is_composite(value->type.btf))
		return refuse(value, "that is a whole struct or union; choose one of its fields");
	return refuse(value,
		      "that is no number of up to 64 bits; cast the pointer that leads to it");
}

static bool unknown_name(const struct value *value, const char *name, bool in_constant)
{
	g_autoptr(GString) names = g_string_new(NULL);
	struct nearest nearest = { .typed = name };
	struct function_argument argument;

	for (size_t i = 0; function_argument(value->function, i, &argument); i++) {
		if (in_constant && !strcmp(argument.name, name))
			return refuse(value,
				      "\"%s\" is an argument, and a mask, shift or index must "
				      "be constant",
				      name);
		if (!in_constant)
			nearest_offer(&nearest, argument.name);
		g_string_append_printf(names, "%s%s", i ? ", " : "",
				       *argument.name ? argument.name : "...");
	}
	if (in_constant)
		types_offer(value->function->prototype.types, TYPES_ENUMERATOR, &nearest);

	g_autofree char *hint = nearest_hint(&nearest);
	if (in_constant)
		return refuse(value,
			      "no enumerator \"%s\" (BTF has no macros: for one of those, "
			      "write the number)%s",
			      name, hint);
	return refuse(
		value, "no argument \"%s\" in %s(%s)%s%s", name, value->function->name, names->str,
		g_str_has_suffix(names->str, "...") ? ", and only named ones can be read" : "",
		hint);
}

static bool named_constant(struct value *value, const char *name, uint64_t *number)
{
	enum types_found found = naming_find_constant(value->function->prototype, name, number);

	if (found == TYPES_SEVERAL)
		return refuse(value, "\"%s\" has several values in this kernel; write the number",
			      name);
	return found == TYPES_ONE || unknown_name(value, name, true);
}

static bool shift_count(struct value *value, const struct syntax *node, uint64_t *count);

static bool constant(struct value *value, const struct syntax *node, uint64_t *number)
{
	uint64_t left = 0, right = 0;

	switch (node->kind) {
	case SYNTAX_NUMBER:
		*number = node->number;
		return true;
	case SYNTAX_NAME:
		return named_constant(value, node->name, number);
	case SYNTAX_NOT:
		if (!constant(value, node->left, &left))
			return false;
		*number = ~left;
		return true;
	case SYNTAX_AND:
	case SYNTAX_OR:
		if (!constant(value, node->left, &left) || !constant(value, node->right, &right))
			return false;
		*number = node->kind == SYNTAX_AND ? left & right : left | right;
		return true;
	case SYNTAX_LEFT:
	case SYNTAX_RIGHT:
		if (!constant(value, node->left, &left) || !shift_count(value, node->right, &right))
			return false;
		*number = node->kind == SYNTAX_LEFT ? left << right : left >> right;
		return true;
	default:
		return refuse(value, "a mask, shift or index must be constant, and on the right");
	}
}

static bool shift_count(struct value *value, const struct syntax *node, uint64_t *count)
{
	return constant(value, node, count) &&
	       (*count < 64 || refuse(value, "cannot shift by %" PRIu64 " bits", *count));
}

/* Notes the bits that a valid mask gives by name, as FLAG or 1 << FLAG. */
static void name_bits(struct value *value, const struct syntax *node)
{
	const struct syntax *name = node->kind == SYNTAX_LEFT ? node->right : node;
	uint64_t bit;

	if (node->kind == SYNTAX_OR) {
		name_bits(value, node->left);
		name_bits(value, node->right);
	} else if (name->kind == SYNTAX_NAME && constant(value, node, &bit) &&
		   __builtin_popcountll(bit) == 1) {
		value->bit_names[__builtin_ctzll(bit)] = name->name;
	}
}

static bool take_argument(struct value *value, const char *name)
{
	struct function_argument argument;

	for (size_t i = 0; function_argument(value->function, i, &argument); i++) {
		if (strcmp(argument.name, name) != 0)
			continue;
		value->field.argument = argument.place;
		set_type(value, argument.type, 0);
		return value->field.size ||
		       refuse(value,
			      "\"%s\" is a struct, union or wide number passed by value, which "
			      "cannot be read; watch a function that gets a pointer to it",
			      name);
	}
	unknown_name(value, name, false);
	return false;
}

static bool move(struct value *value, uint64_t count, uint64_t size)
{
	uint32_t *offset = &value->field.offsets[value->field.hop_count - 1];
	uint64_t distance;

	if (!g_uint64_checked_mul(&distance, count, size) || distance > MAX_OFFSET - *offset)
		return refuse(value, "the offset is over the limit of %d bytes", MAX_OFFSET);
	*offset += distance;
	return true;
}

/* As C's unary *. */
static bool follow(struct value *value)
{
	struct type type = value->type;

	if (!value->stars && btf_is_array(type.btf)) {
		set_type(value, type_follow(type, btf_array(type.btf)->type), 0);
		return true;
	}
	if (!is_pointer(value))
		return refuse(value,
			      btf_is_composite(type.btf)
				      ? "a struct is not a pointer; write . and not -> after it"
				      : "a number is not a pointer; cast it, as in ((struct sock "
					"*)x)->sk_state");
	if (!value->is_address && value->field.hop_count++ == WATCH_MAX_HOPS)
		return refuse(value, "follows more than the limit of %d pointers", WATCH_MAX_HOPS);
	value->is_address = false;
	if (value->stars)
		set_type(value, type, value->stars - 1);
	else
		set_type(value, type_follow(type, type.btf->type), 0);
	return true;
}

static bool take_element(struct value *value, const struct syntax *node)
{
	bool is_array = !value->stars && btf_is_array(value->type.btf);
	uint32_t count = is_array ? btf_array(value->type.btf)->nelems : 0; /* 0 if it is open */
	uint64_t index;

	if (node->left->kind == SYNTAX_INDEX && type_is_integer(value->type) && !value->stars)
		return refuse(value, "BTF makes an array of arrays flat; give one index, that of "
				     "the element among all");
	if (!constant(value, node->right, &index) || !follow(value))
		return false;
	if (count && index >= count)
		return refuse(value, "index %" PRIu64 " is past the array's %u elements", index,
			      count);
	return move(value, index, value->stars ? sizeof(uint64_t) : type_size(value->type));
}

/* The smallest aligned load that holds it, so as not to read past the struct. */
static bool take_bitfield(struct value *value, const struct type_member *member)
{
	struct watch_field *field = &value->field;

	field->bits = member->bit_count;
	for (field->size = 1; field->size <= sizeof(uint64_t); field->size *= 2) {
		field->shift = member->bit_offset % (field->size * 8);
		if (field->shift + field->bits <= field->size * 8)
			return move(value, member->bit_offset / (field->size * 8), field->size);
	}
	/* In a packed struct. */
	field->size = sizeof(uint64_t);
	field->shift = member->bit_offset % 8;
	if (field->shift + field->bits > 64)
		return refuse(value, "\"%s\" spans more than 8 bytes", member->name);
	return move(value, member->bit_offset / 8, 1);
}

static bool take_member(struct value *value, const char *name)
{
	struct type_member member;

	if (is_pointer(value))
		return refuse(value, "a pointer has no fields; write -> and not . before \"%s\"",
			      name);
	if (btf_is_fwd(value->type.btf))
		return refuse(value,
			      "BTF does not say what is in struct %s; cast to an integer "
			      "pointer, and give an index",
			      value->type.name);
	if (!btf_is_composite(value->type.btf))
		return refuse(value,
			      "what comes before \"%s\" is no struct; cast the pointer, as in "
			      "((struct NAME *)p)->%s",
			      name, name);
	if (!member_find(value->type, name, &member, value->err))
		return false;
	set_type(value, member.type, 0);
	return member.bit_count ? take_bitfield(value, &member)
				: move(value, member.bit_offset / 8, 1);
}

static bool cast(struct value *value, const struct syntax *node)
{
	struct watch_field *field = &value->field;
	struct type type;

	if (!naming_find_type(value->function->prototype, node->name, &type, value->err))
		return false;
	if (node->number || btf_is_ptr(type.btf)) {
		value->is_address |= !value->stars && btf_is_array(value->type.btf);
		if (!value->is_address && (field->bits != 64 || field->mask != UINT64_MAX))
			return refuse(value,
				      "only a pointer, an array or a whole 64-bit number can "
				      "be cast to a pointer");
		set_type(value, type, node->number);
		return true;
	}

	uint64_t bits = type_size(type) * 8;
	if (!type_is_integer(type) || !bits || bits > 64)
		return refuse(value, "can cast only to a pointer, an integer or an enum");
	if (!need_number(value))
		return false;
	if (btf_is_int(type.btf) && btf_int_encoding(type.btf) & BTF_INT_BOOL && field->bits > 1)
		return refuse(value, "cannot cast to bool; mask the bits that matter with &");
	field->mask = watch_value(&(struct watch_field){ .bits = bits,
							 .mask = UINT64_MAX,
							 .is_signed = type_is_signed(type) },
				  field->mask);
	if (bits <= field->bits) {
		field->bits = bits;
		field->is_signed = type_is_signed(type);
	}
	value->type = type;
	value->stars = 0;
	return true;
}

static bool mask_or_shift(struct value *value, const struct syntax *node)
{
	struct watch_field *field = &value->field;
	uint64_t number;

	if (!need_number(value))
		return false;
	bool is_signed = !value->stars && type_is_signed(value->type);
	if (node->kind == SYNTAX_AND) {
		if (!constant(value, node->right, &number))
			return false;
		name_bits(value, node->right);
		field->mask &= number;
	} else {
		if (!shift_count(value, node->right, &number))
			return false;
		if (number >= field->bits)
			return refuse(value, "the shift leaves none of its %u bits", field->bits);
		field->shift += number;
		field->bits -= number;
		field->mask = is_signed ? (uint64_t)((int64_t)field->mask >> number)
					: field->mask >> number;
		memset(value->bit_names, 0, sizeof(value->bit_names));
	}
	/* What is left of a pointer is no pointer, and a shifted enum has no names. */
	if (!is_pointer(value) && node->kind == SYNTAX_AND)
		return true;
	value->stars = 0;
	return naming_find_type(value->function->prototype, is_signed ? "long" : "unsigned long",
				&value->type, value->err);
}

static bool evaluate(struct value *value, const struct syntax *node)
{
	switch (node->kind) {
	case SYNTAX_NAME:
		return take_argument(value, node->name);
	case SYNTAX_CAST:
		return evaluate(value, node->left) && cast(value, node);
	case SYNTAX_DOT:
		return evaluate(value, node->left) && take_member(value, node->name);
	case SYNTAX_ARROW:
		return evaluate(value, node->left) && follow(value) &&
		       take_member(value, node->name);
	case SYNTAX_INDEX:
		return evaluate(value, node->left) && take_element(value, node);
	case SYNTAX_STAR:
		return evaluate(value, node->left) && follow(value);
	case SYNTAX_AND:
	case SYNTAX_RIGHT:
		return evaluate(value, node->left) && mask_or_shift(value, node);
	case SYNTAX_NUMBER:
		return refuse(value, "start with an argument, and put constants on the right");
	default:
		return refuse(value, "|, << and ~ work only on constants; put a mask in "
				     "parentheses, as in x & (1 | 4)");
	}
}

/* Takes @name. Of several for one value the first stays: later ones tend to be limits. */
static void add_name(struct watch_field *field, uint64_t number, char *name)
{
	if (!field->names)
		field->names = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, g_free);
	if (g_hash_table_contains(field->names, &number))
		g_free(name);
	else
		g_hash_table_insert(field->names, g_memdup2(&number, sizeof(number)), name);
}

static void name_values(struct value *value)
{
	struct watch_field *field = &value->field;
	bool is_enum = !value->stars && btf_is_any_enum(value->type.btf);
	const char *name;

	for (size_t i = 0; is_enum && i < btf_vlen(value->type.btf); i++) {
		uint64_t number = type_enumerator(value->type, i, &name);

		add_name(field, number, g_strdup(name));
	}
	if (__builtin_popcountll(field->mask) > MAX_NAMED_BITS)
		return;
	for (uint64_t subset = field->mask; subset; subset = (subset - 1) & field->mask) {
		g_autoptr(GString) names = g_string_new(NULL);
		uint64_t left = subset;

		for (; left && (name = value->bit_names[__builtin_ctzll(left)]); left &= left - 1)
			g_string_append_printf(names, "%s%s", names->len ? "|" : "", name);
		if (!left)
			add_name(field, subset, g_strdup(names->str));
	}
}

static bool is_same(const struct watch_field *a, const struct watch_field *b)
{
	return a->argument == b->argument && a->hop_count == b->hop_count &&
	       !memcmp(a->offsets, b->offsets, sizeof(a->offsets)) && a->size == b->size &&
	       a->shift == b->shift && a->bits == b->bits && a->mask == b->mask;
}

bool field_add(struct watch *watch, const struct function *function, const char *text, GError **err)
{
	g_autoptr(Syntax) tree = syntax_parse(text, err);
	struct value value = { .function = function, .err = err };
	struct watch_field *field = &value.field;

	if (!tree || !evaluate(&value, tree) || !need_number(&value))
		return false;

	uint64_t possible = field->is_signed ? UINT64_MAX : watch_low_bits(field->bits);
	field->mask = (field->mask & possible) == possible ? UINT64_MAX : field->mask & possible;
	if (!field->mask)
		return refuse(&value, "the mask leaves none of its %u bits", field->bits);
	for (size_t i = 0; i < watch->fields->len; i++)
		if (is_same(watch_field(watch, i), field))
			return true;
	if (watch->fields->len == WIRE_MAX_FIELDS)
		return refuse(&value, "more than the limit of %d fields", WIRE_MAX_FIELDS);

	field->text = g_strdup(text);
	name_values(&value);
	watch_add(watch, field);
	watch_field_clear(field);
	return true;
}
