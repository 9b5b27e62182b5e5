#include "catalog/types/conditional.h"

#include "catalog/parse/constant.h"
#include "catalog/types/template.h"
#include "catalog/types/typing.h"

#include <string.h>

static bool compile_operand(struct compiler *c, struct composite *composite,
			    const struct expr *operand, struct term *term)
{
	const struct symbol *name = expr_head(operand);

	if (!name || strcmp(name->text, "value") != 0) {
		if (name && !name->constant && !operand->atoms[0].position.source->foreign)
			return refuse(c, expr_position(operand),
				      "unknown constant \"%s\"; for a field, write value[%s]",
				      name->text, name->text);
		return constant_of_expr(c, operand, &term->number);
	}
	if (!expr_check_form(c, operand, 1, 1, "value[FIELD]"))
		return false;
	term->kind = TERM_VALUE;
	term->depth = operand->args[0]->atom_count;
	term->path = typing_refer(c, (struct reference){ composite, operand->args[0], NEED_VALUE });
	return term->path;
}

static const struct field_condition *compile_condition(struct compiler *c,
						       struct composite *composite,
						       const struct expr *use,
						       const struct condition_text *text)
{
	struct field_condition *condition = arena_new(c->output, struct field_condition, 1);
	struct term *terms = arena_new(c->output, struct term, text->count);
	bool usable = true;

	for (size_t i = 0; i < text->count && !c->error; i++) {
		const struct expr *operand = text->terms[i].operand;

		if (!operand) {
			terms[i].kind = text->terms[i].operation;
			continue;
		}
		operand = template_fill(c, composite->decl, use, operand);
		usable &= operand && compile_operand(c, composite, operand, &terms[i]);
	}
	*condition = (struct field_condition){ terms, text->count };
	return usable ? condition : NULL;
}

/* It is not among the compiler's composites: it stands and falls with the struct that holds it. */
static struct type *wrap(struct compiler *c, const struct composite *holder,
			 const struct slot *slot, const struct field_condition *condition)
{
	static const struct type nothing = {
		.kind = TYPE_BUFFER, .name = "void", .align = 1, .ranged = true
	};
	struct composite *wrapper = arena_new(c->output, struct composite, 1);
	struct field *options = arena_new(c->output, struct field, 2);

	options[0] = (struct field){
		.name = "value", .type = slot->type, .dir = DIR_INHERIT, .condition = condition
	};
	options[1] = (struct field){ .name = "void", .type = &nothing, .dir = DIR_INHERIT };
	wrapper->decl = holder->decl;
	wrapper->type = (struct type){
		.kind = TYPE_UNION,
		.name = slot->field.name,
		.varlen = true,
		.align = slot->type->align,
		.record = { .fields = options, .count = 2, .conditional = true, .is_field = true },
	};
	return &wrapper->type;
}

bool conditional_compile(struct compiler *c, struct composite *composite, const struct expr *use,
			 const struct member *member, struct slot *slot)
{
	const struct decl *decl = composite->decl;

	if (!member->condition.count)
		return true;
	if (slot->type->bit_length)
		return refuse(c, slot->position,
			      "a bitfield cannot have a condition; put it in a struct that has");
	if (decl->kind == DECL_UNION && member == &decl->members[decl->member_count - 1])
		return refuse(c, slot->position,
			      "the last option of a union cannot have a condition; add one that "
			      "always fits");

	const struct field_condition *condition =
		compile_condition(c, composite, use, &member->condition);
	if (!condition)
		return false;
	if (decl->kind == DECL_UNION) {
		slot->field.condition = condition;
		composite->type.record.conditional = true;
	} else {
		slot->field.type = slot->type = wrap(c, composite, slot, condition);
	}
	return true;
}
