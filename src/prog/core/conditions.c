#include "prog/core/conditions.h"

#include "prog/core/arg.h"
#include "prog/core/target.h"

static uint64_t operate(enum term_kind kind, uint64_t left, uint64_t right)
{
	switch (kind) {
	case TERM_AND:
		return left & right;
	case TERM_EQUAL:
		return left == right;
	case TERM_UNEQUAL:
		return left != right;
	default:
		return left || right;
	}
}

/* Fails if a value lies in raw data. One behind a bad pointer counts as 0. */
static bool evaluate(const struct field_condition *condition, const struct place *option,
		     bool *holds)
{
	uint64_t stack[MAX_CONDITION_OPERANDS] = { 0 };
	size_t height = 0;

	for (size_t i = 0; i < condition->count; i++) {
		const struct term *term = &condition->terms[i];

		if (term->kind == TERM_NUMBER) {
			stack[height++] = term->number;
		} else if (term->kind == TERM_VALUE) {
			struct target target =
				target_follow(target_find(option, term->path, term->depth));

			if (target_is_raw(target))
				return false;
			stack[height++] = target.arg ? target.arg->value : 0;
		} else if (height >= 2) {
			height--;
			stack[height - 1] = operate(term->kind, stack[height - 1], stack[height]);
		}
	}
	*holds = stack[0];
	return true;
}

bool conditions_allow(const struct place *place, size_t option)
{
	const struct type *type = place->arg->type;
	const struct field_condition *condition =
		type->record.fields[type->record.is_field ? 0 : option].condition;
	const struct place inside = { .call = place->call, .up = place };
	bool holds;

	if (!condition || !evaluate(condition, &inside, &holds))
		return true;
	return type->record.is_field && option ? !holds : holds;
}

bool conditions_need_option(const struct place *place)
{
	const struct arg *arg = place->arg;

	return type_is_conditional(arg->type) &&
	       (arg->automatic || !conditions_allow(place, arg->value));
}

struct fixer {
	struct prog *prog;
	bool all, changed;
};

static bool fix_union(const struct place *place, void *data)
{
	struct fixer *fixer = data;
	struct arg *arg = place->arg;

	if ((!fixer->all && !arg->automatic) || !conditions_need_option(place))
		return true;

	size_t last = arg->type->record.count - 1;
	size_t option = conditions_allow(place, last) ? last : 0;

	arg->automatic = false;
	if (option == arg->value)
		return true;
	arg_make_option(fixer->prog, arg, option);
	arg_set_default(fixer->prog, arg->children);
	if (!fixer->all)
		arg_mark_lengths(arg);
	fixer->changed = true;
	return true;
}

static bool fix(struct prog *prog, struct call *call, bool all)
{
	struct fixer fixer = { .prog = prog, .all = all };

	if (call->syscall->has_conditions)
		walk_call(call, fix_union, &fixer);
	return fixer.changed;
}

bool conditions_fix(struct prog *prog, struct call *call)
{
	return fix(prog, call, true);
}

void conditions_fix_automatic(struct prog *prog, struct call *call)
{
	fix(prog, call, false);
}
