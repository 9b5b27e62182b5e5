#include "gate/calls/condition.h"

#include "arch/arch.h"
#include "trace/shape.h"

struct condition *condition_new(const char *call, unsigned argument)
{
	const struct shape *shape = shape_find(call);
	struct condition *condition = g_new(struct condition, 1);

	*condition = (struct condition){
		.argument = argument ? argument : shape->flags,
		.is_flags = !argument,
		.in_memory = !argument && shape->quirk == QUIRK_FLAGS_IN_MEMORY,
		.refused = g_array_new(false, false, sizeof(struct match)),
		.only = g_array_new(false, false, sizeof(struct match)),
	};
	return condition;
}

void condition_free(struct condition *condition)
{
	if (!condition)
		return;
	g_array_unref(condition->refused);
	g_array_unref(condition->only);
	g_free(condition);
}

void condition_add_match(GArray *matches, uint64_t mask, uint64_t value)
{
	for (unsigned i = 0; i < matches->len; i++)
		if (g_array_index(matches, struct match, i).mask == mask &&
		    g_array_index(matches, struct match, i).value == value)
			return;
	g_array_append_vals(matches, &(struct match){ mask, value }, 1);
}

static void add_all(GArray *matches, const GArray *more)
{
	for (unsigned i = 0; i < more->len; i++)
		condition_add_match(matches, g_array_index(more, struct match, i).mask,
				    g_array_index(more, struct match, i).value);
}

void condition_join(struct condition **condition, const struct condition *other)
{
	if (!*condition) {
		*condition = condition_new(NULL, other->argument);
		(*condition)->is_flags = other->is_flags;
		(*condition)->in_memory = other->in_memory;
	}
	g_assert((*condition)->argument == other->argument);
	g_assert(!(*condition)->only->len || !other->only->len);
	add_all((*condition)->refused, other->refused);
	add_all((*condition)->only, other->only);
}

static bool any_holds(const GArray *matches, uint64_t argument)
{
	for (unsigned i = 0; i < matches->len; i++) {
		const struct match *match = &g_array_index(matches, struct match, i);

		if ((argument & match->mask) == match->value)
			return true;
	}
	return false;
}

bool condition_holds(const struct condition *condition, uint64_t argument)
{
	return !any_holds(condition->refused, argument) &&
	       (!condition->only->len || any_holds(condition->only, argument));
}

bool condition_is_on_pointer(const struct condition *condition)
{
	const GArray *matches = condition->only->len ? condition->only : condition->refused;

	return g_array_index(matches, struct match, 0).mask == CONDITION_POINTER;
}

bool condition_read_value(const char *text, uint64_t *value)
{
	const struct abi_constant *constant = abi_constant(text);
	bool hex = !g_ascii_strncasecmp(text, "0x", 2);

	if (constant)
		*value = constant->value;
	return constant || g_ascii_string_to_unsigned(text + (hex ? 2 : 0), hex ? 16 : 10, 0,
						      UINT64_MAX, value, NULL);
}
