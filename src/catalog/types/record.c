#include "catalog/types/record.h"

#include "catalog/core/limits.h"
#include "catalog/parse/constant.h"
#include "catalog/types/conditional.h"
#include "catalog/types/template.h"
#include "catalog/types/typing.h"

static bool read_size_attribute(struct compiler *c, const struct expr *attribute, const char *form,
				size_t *size)
{
	uint64_t value;

	if (!expr_check_form(c, attribute, 1, 1, form) ||
	    !constant_of_expr(c, attribute->args[0], &value))
		return false;
	if (!value || value > MAX_TYPE_SIZE)
		return refuse(c, expr_position(attribute->args[0]),
			      "in %s, N runs from 1 to the limit of %u", form, MAX_TYPE_SIZE);
	*size = value;
	return true;
}

static bool read_attribute(struct compiler *c, const struct expr *attribute, bool is_union,
			   struct layout *layout)
{
	enum {
		SIZE,
		SWITCH,
		ALIGN
	};
	static const char *const for_struct[] = {
		[SIZE] = "size",
		[SWITCH] = "packed",
		[ALIGN] = "align",
		NULL,
	};
	static const char *const for_union[] = { [SIZE] = "size", [SWITCH] = "varlen", NULL };
	const char *const *names = is_union ? for_union : for_struct;

	switch (expr_choose(c, attribute, is_union ? "union attribute" : "struct attribute",
			    names)) {
	case SIZE:
		return read_size_attribute(c, attribute, "size[N]", &layout->size);
	case SWITCH:
		*(is_union ? &layout->varlen : &layout->packed) = true;
		return expr_check_form(c, attribute, 0, 0, names[SWITCH]);
	case ALIGN:
		return read_size_attribute(c, attribute, "align[N]", &layout->align) &&
		       (!(layout->align & (layout->align - 1)) ||
			refuse(c, expr_position(attribute->args[0]),
			       "an alignment is a power of two"));
	default:
		return false;
	}
}

static bool read_field_attribute(struct compiler *c, const struct expr *attribute,
				 struct slot *slot)
{
	struct field *field = &slot->field;
	enum {
		OVERLAY = DIR_INOUT + 1,
		ALIGNED_U64
	};
	static const char *const names[] = {
		[DIR_IN] = "in",
		[DIR_OUT] = "out",
		[DIR_INOUT] = "inout",
		[OVERLAY] = "out_overlay",
		[ALIGNED_U64] = "aligned_u64",
		NULL,
	};
	int index = expr_choose_word(c, attribute, "field attribute", names);

	if (index < 0)
		return false;
	if (index == OVERLAY)
		field->overlay = true;
	else if (index == ALIGNED_U64)
		slot->is_aligned_u64 = true;
	else if (field->dir == DIR_INHERIT)
		field->dir = index;
	else
		return refuse(c, expr_position(attribute),
			      "a field has one direction; remove this");
	return true;
}

static bool compile_field(struct compiler *c, struct composite *composite, const struct expr *use,
			  const struct member *member, struct slot *slot)
{
	const struct expr *expr = template_fill(c, composite->decl, use, member->type);

	slot->type = expr ? typing_compile(c, (struct site){ .composite = composite }, expr) : NULL;
	if (!slot->type)
		return false;
	slot->position = member->name.position;
	slot->field = (struct field){ .name = member->name.symbol->text,
				      .type = slot->type,
				      .dir = DIR_INHERIT };
	for (size_t i = 0; i < member->attributes.count; i++) {
		expr = template_fill(c, composite->decl, use, member->attributes.items[i]);
		if (!expr || !read_field_attribute(c, expr, slot))
			return false;
	}
	return conditional_compile(c, composite, use, member, slot);
}

/* The fields before out_overlay are the input, and the others the output. */
static bool direct_overlay(struct compiler *c, bool is_union, struct slot *slots, size_t count)
{
	size_t start = 0;

	for (size_t i = 0; i < count; i++) {
		if (!slots[i].field.overlay)
			continue;
		if (is_union || !i || start)
			return refuse(
				c, slots[i].position,
				"out_overlay belongs on one field of a struct, not the first");
		start = i;
	}
	for (size_t i = 0; start && i < count; i++)
		if (slots[i].field.dir == DIR_INHERIT)
			slots[i].field.dir = i < start ? DIR_IN : DIR_OUT;
	return true;
}

static bool compile_body(struct compiler *c, struct composite *composite, const struct expr *use)
{
	const struct decl *decl = composite->decl;
	g_autofree struct slot *slots = g_new0(struct slot, decl->member_count);
	struct layout layout = { .position = composite->position,
				 .slots = slots,
				 .count = decl->member_count };
	bool is_union = decl->kind == DECL_UNION, usable = true;

	/* Go on past a field that the target lacks, to find the mistakes in the others. */
	for (size_t i = 0; i < decl->member_count && !c->error; i++)
		usable &= compile_field(c, composite, use, &decl->members[i], &slots[i]);
	for (size_t i = 0; i < decl->attributes.count && !c->error; i++) {
		const struct expr *attribute =
			template_fill(c, decl, use, decl->attributes.items[i]);

		usable &= attribute && read_attribute(c, attribute, is_union, &layout);
	}
	if (!usable || !direct_overlay(c, is_union, slots, decl->member_count))
		return false;
	return is_union ? layout_union(c, &layout, &composite->type)
			: layout_struct(c, &layout, &composite->type);
}

/*
 * What lies between a type and its own use in an array is laid out with the alignment that the type
 * has so far. If that grows, all of it is done again.
 */
static bool compile_until_stable(struct compiler *c, struct composite *composite,
				 const struct expr *use)
{
	const unsigned first_inner = c->composites->len;

	for (;;) {
		size_t align = composite->type.align;

		if (!compile_body(c, composite, use))
			return false;
		if (!composite->recurs || composite->type.align <= align)
			return true;
		for (unsigned i = first_inner; i < c->composites->len; i++)
			((struct composite *)c->composites->pdata[i])->progress = PROGRESS_NONE;
	}
}

struct type *record_instantiate(struct compiler *c, struct composite *user, const struct decl *decl,
				const struct expr *use)
{
	struct composite *composite = g_hash_table_lookup(c->instances, use);

	if (!composite) {
		if (g_hash_table_size(c->instances) == MAX_INSTANCES) {
			c->exhausted = true;
			return refuse_null(c, expr_position(use),
					   "more structs and unions than the limit of %u; "
					   "look for a template that multiplies",
					   MAX_INSTANCES);
		}
		/* What is wrong with an instance is most likely in its arguments. */
		composite = composite_new(
			c, decl, decl->parameter_count ? expr_position(use) : decl->position);
		g_hash_table_insert(c->instances, (void *)use, composite);
	}
	if (composite->progress == PROGRESS_NONE) {
		composite->progress = PROGRESS_STARTED;
		composite->depth = c->depth;

		bool usable =
			!decl->position.source->foreign && compile_until_stable(c, composite, use);
		if (!usable && !composite_recover(c, composite))
			return NULL;
		composite->progress = PROGRESS_DONE;
	}
	if (composite->progress == PROGRESS_STARTED) {
		/* It may contain itself only by way of an array that may be empty. */
		if (c->list_depth <= composite->depth)
			return refuse_null(
				c, expr_position(use),
				"\"%s\" contains itself; refer to it with ptr[in, %s, opt]",
				decl->name->text, decl->name->text);
		composite->recurs = composite->type.varlen = true;
	}
	if (user)
		composite_add_user(c, composite, user);
	return composite->aside ? NULL : &composite->type;
}

bool record_compile(struct compiler *c, const struct decl *decl)
{
	struct token name = { .kind = TOKEN_NAME,
			      .position = decl->position,
			      .symbol = decl->name };
	const struct expr *use = expr_new(c, &(struct expr){ .atoms = &name, .atom_count = 1 });

	return (use && record_instantiate(c, NULL, decl, use)) || !c->error;
}
