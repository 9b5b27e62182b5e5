/* A compiled filter, for `bwrap --seccomp` and for programs that load one themselves. */
#include "arch/arch.h"
#include "base/failure.h"
#include "gate/export/export.h"
#include "trace/filter.h"

#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>

static uint32_t verdict_of(int error)
{
	return error ? SECCOMP_RET_ERRNO | error : SECCOMP_RET_ALLOW;
}

static void add_cases(GArray *cases, const GArray *matches, int error)
{
	for (unsigned i = 0; i < matches->len; i++) {
		const struct match *match = &g_array_index(matches, struct match, i);

		g_array_append_vals(
			cases,
			&(struct filter_case){ match->mask, match->value, verdict_of(error) }, 1);
	}
}

/* Returns whether the call had to be refused for want of its arguments. */
static bool settle_slot(const struct profile *profile, unsigned slot, struct filter_rule *rule,
			struct filter_choice *choice)
{
	char spare[ABI_NAME_SIZE];
	const char *call = slot == SLOT_FAR ? NULL : abi_spell(slot, abi_number(slot), spare);
	int error;
	g_autoptr(Condition) condition = profile_condition(profile, call, &error);

	rule->verdict = verdict_of(profile_error(profile, call));
	if (!condition)
		return false;
	if (slot_is_socketcall(slot)) {
		rule->verdict = verdict_of(ENOSYS);
		return true;
	}
	*choice = (struct filter_choice){ condition->argument,
					  g_array_new(false, false, sizeof(struct filter_case)) };
	add_cases(choice->cases, condition->refused, error);
	add_cases(choice->cases, condition->only, 0);
	rule->verdict = verdict_of(condition->only->len ? error : 0);
	return false;
}

/* Those are all one to a filter. */
static bool check_far_numbers(const struct policy *policy, GError **err)
{
	const struct callset *sets[] = { policy->allowed, policy->not_denied };
	uint32_t number;

	for (size_t i = 0; i < G_N_ELEMENTS(sets); i++) {
		g_autoptr(GPtrArray) names = sets[i] ? callset_names(sets[i]) : g_ptr_array_new();

		for (unsigned j = 0; j < names->len; j++)
			if (abi_read_number(names->pdata[j], &number) &&
			    slot_of(false, number, 0) == SLOT_FAR)
				return fail(err, FAILURE_INPUT,
					    "%s is past the limit of %d for a call's number",
					    (const char *)names->pdata[j], ABI_NUMBERS - 1);
	}
	return true;
}

bool bpf_write(struct profile *profile, GString *out, GError **err)
{
	g_autofree struct filter_rule *rules = g_new0(struct filter_rule, SLOT_COUNT);
	g_autofree struct filter_choice *choices = g_new0(struct filter_choice, SLOT_COUNT);
	bool carried = false;

	if (!check_far_numbers(profile->policy, err))
		return false;
	for (unsigned slot = 0; slot < SLOT_COUNT; slot++)
		carried |= settle_slot(profile, slot, &rules[slot], &choices[slot]);

	g_autoptr(GArray) code = filter_compile_with(rules, choices);
	for (unsigned slot = 0; slot < SLOT_COUNT; slot++)
		g_clear_pointer(&choices[slot].cases, g_array_unref);
	if (code->len > BPF_MAXINSNS)
		return fail(err, FAILURE_INPUT,
			    "the filter has %u instructions, and the kernel takes %d; list fewer "
			    "ioctls",
			    code->len, BPF_MAXINSNS);
	if (carried)
		profile_note(profile, "a 32-bit program gets ENOSYS if it makes a socket through "
				      "socketcall, where a filter cannot read the family");
	if (profile_error(profile, "execve"))
		profile_note(profile, "without execve no program can start under this filter, and "
				      "it suits only one that loads it itself; else record the "
				      "policy from a launched command");
	g_string_append_len(out, code->data, code->len * sizeof(struct sock_filter));
	return true;
}
