#include "gate/policy/values.h"

#include "arch/arch.h"
#include "base/failure.h"
#include "base/text/nearest.h"
#include "gate/policy/pattern.h"

#include <fnmatch.h>
#include <inttypes.h>
#include <linux/ioctl.h>
#include <linux/sched.h>
#include <string.h>

#define NAMESPACE_FLAGS                                                                            \
	(CLONE_NEWNS | CLONE_NEWCGROUP | CLONE_NEWUTS | CLONE_NEWIPC | CLONE_NEWUSER |             \
	 CLONE_NEWPID | CLONE_NEWNET | CLONE_NEWTIME)

static const struct value_call family_calls[] = {
	{ "socket", 1, UINT32_MAX, 0 },
	{ "socketpair", 1, UINT32_MAX, 0 },
	{ 0 },
};

static const struct value_call ioctl_calls[] = {
	{ "ioctl", 2, UINT32_MAX, 0 },
	{ 0 },
};

static const struct value_call clone_calls[] = {
	{ "clone", 0, UINT32_MAX & ~CSIGNAL, 0 },
	{ "clone3", 0, UINT64_MAX, 0 },
	/* Its other flags mean the opposite of clone's. */
	{ "unshare", 0, NAMESPACE_FLAGS, 0 },
	{ "vfork", 0, UINT32_MAX, CLONE_VM | CLONE_VFORK },
	{ 0 },
};

static const struct value_type types[VALUE_KINDS] = {
	[VALUE_FAMILY] = { "socket_families", "socket family", "family", "AF_", false,
			   family_calls },
	[VALUE_IOCTL] = { "ioctls", "ioctl", "ioctl", "", false, ioctl_calls },
	[VALUE_CLONE] = { "clone_flags", "clone flag", "clone", "CLONE_", true, clone_calls },
};

void values_init(struct values *values, enum value_kind kind)
{
	values->type = &types[kind];
	for (int list = 0; list < LIST_KINDS; list++)
		values->lists[list] = g_array_new(false, false, sizeof(uint64_t));
}

void values_clear(struct values *values)
{
	for (int list = 0; list < LIST_KINDS; list++)
		g_array_unref(values->lists[list]);
}

static bool has(const GArray *list, uint64_t value, uint64_t mask)
{
	for (unsigned i = 0; i < list->len; i++)
		if (!((g_array_index(list, uint64_t, i) ^ value) & mask))
			return true;
	return false;
}

static void add_once(GArray *list, uint64_t value)
{
	if (!has(list, value, UINT64_MAX))
		g_array_append_val(list, value);
}

static void add_value(const struct value_type *type, GArray *list, uint64_t value)
{
	if (!type->flags)
		add_once(list, value);
	for (uint64_t bit = 1; type->flags && bit; bit <<= 1)
		if (value & bit)
			add_once(list, bit);
}

/* AF_UNIX is also written unix, PF_UNIX and AF_LOCAL. */
static char *spell_in_full(const struct value_type *type, const char *name)
{
	g_autofree char *upper = g_ascii_strup(name, -1);
	bool family = type == &types[VALUE_FAMILY];
	bool prefixed =
		g_str_has_prefix(upper, type->prefix) || (family && g_str_has_prefix(upper, "PF_"));
	const char *bare = upper + (prefixed ? strlen(type->prefix) : 0);

	return g_strconcat(type->prefix, family && g_str_equal(bare, "LOCAL") ? "UNIX" : bare,
			   NULL);
}

static bool add_name(const struct value_type *type, GArray *list, const char *name, GError **err)
{
	g_autofree char *full = spell_in_full(type, name);
	struct nearest nearest = { .typed = full };
	bool found = false;
	uint64_t value;

	if (g_ascii_isdigit(*name) && condition_read_value(name, &value)) {
		/* The lowest bits of clone's flags hold a signal. */
		if (type->flags ? value < CLONE_NEWTIME : value > UINT32_MAX)
			return fail(err, FAILURE_INPUT, "no %s can be %s", type->noun, name);
		add_value(type, list, value);
		return true;
	}
	for (size_t i = 0; i < abi_constant_count; i++) {
		const struct abi_constant *constant = &abi_constants[i];

		if (!g_str_equal(constant->kind, type->constants))
			continue;
		nearest_offer(&nearest, constant->name);
		if (!fnmatch(full, constant->name, FNM_CASEFOLD)) {
			add_value(type, list, constant->value);
			found = true;
		}
	}
	if (found)
		return true;

	g_autofree char *hint = nearest_hint(&nearest);
	return fail(err, FAILURE_INPUT, "unknown %s \"%s\"%s", type->noun, name,
		    *hint ? hint : "; give its number instead");
}

bool values_add(struct values *values, enum list_kind list, const char *text, GError **err)
{
	g_auto(GStrv) names = pattern_words(text, PATTERN_EXCUSES, err);

	for (char **name = names; names && *name; name++)
		if (!add_name(values->type, values->lists[list], g_strstrip(*name), err))
			return false;
	return names;
}

bool values_are_ruled(const struct values *values)
{
	return values->lists[LIST_ALLOW]->len || values->lists[LIST_DENY]->len;
}

/* An ioctl's number holds the size of its argument, which a 32-bit program may see otherwise. */
static uint64_t denied_bits(const struct values *values, uint64_t value)
{
	if (values->type->flags)
		return UINT64_MAX;
	return values->type == &types[VALUE_IOCTL] && _IOC_DIR(value) ? UINT32_MAX & ~IOCSIZE_MASK
								      : UINT32_MAX;
}

bool values_omit(const struct values *values, uint64_t value)
{
	return values->lists[LIST_ALLOW]->len && !has(values->lists[LIST_ALLOW], value, UINT64_MAX);
}

bool values_deny(const struct values *values, uint64_t value)
{
	return has(values->lists[LIST_DENY], value, denied_bits(values, value)) &&
	       !has(values->lists[LIST_EXCEPT], value, denied_bits(values, value));
}

uint64_t values_forbidden_flags(const struct values *values)
{
	uint64_t forbidden = 0;

	for (uint64_t bit = 1; bit; bit <<= 1)
		if (values_omit(values, bit) || values_deny(values, bit))
			forbidden |= bit;
	return forbidden;
}

bool values_can_fail(const struct values *values)
{
	const GArray *denied = values->lists[LIST_DENY];

	for (unsigned i = 0; i < denied->len; i++)
		if (values_deny(values, g_array_index(denied, uint64_t, i)))
			return true;
	return values->lists[LIST_ALLOW]->len;
}

const struct value_call *values_call(const struct values *values, const char *call)
{
	for (const struct value_call *row = values->type->calls; row->name; row++)
		if (!g_strcmp0(row->name, call) && values_are_ruled(values))
			return row;
	return NULL;
}

static void add_numbers(const struct values *values, struct condition *condition)
{
	const GArray *allowed = values->lists[LIST_ALLOW], *denied = values->lists[LIST_DENY];

	for (unsigned i = 0; i < allowed->len; i++)
		condition_add_match(condition->only, UINT32_MAX,
				    g_array_index(allowed, uint64_t, i));
	for (unsigned i = 0; i < denied->len; i++) {
		uint64_t value = g_array_index(denied, uint64_t, i);
		uint64_t mask = denied_bits(values, value);

		if (values_deny(values, value))
			condition_add_match(condition->refused, mask, value & mask);
	}
}

struct condition *values_condition(const struct values *values, const char *call)
{
	const struct value_call *row = values_call(values, call);

	if (!row || row->implied)
		return NULL;

	g_autoptr(Condition) condition = condition_new(call, row->argument);
	if (!values->type->flags)
		add_numbers(values, condition);
	else if (values_forbidden_flags(values) & row->judged)
		condition_add_match(condition->only, values_forbidden_flags(values) & row->judged,
				    0);
	return condition->only->len || condition->refused->len ? g_steal_pointer(&condition) : NULL;
}

char *values_name(const struct values *values, uint64_t value)
{
	const char *name = abi_constant_name(values->type->constants, value);

	return name ? g_strdup(name)
		    : g_strdup_printf(value > UINT8_MAX || values->type->flags ? "0x%" PRIx64
									       : "%" PRIu64,
				      value);
}
