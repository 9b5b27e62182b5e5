#include "gate/export/export.h"

#include "base/failure.h"

const struct export_format export_formats[] = {
	{ "oci", false, oci_write },
	{ "systemd", false, systemd_write },
	{ "bpf", true, bpf_write },
	{ 0 },
};

static void note_other_rules(struct profile *profile)
{
	const struct policy *policy = profile->policy;
	const struct {
		const char *name;
		bool present;
	} rules[] = {
		{ "paths", policy_judges_paths(policy) },
		{ "budgets", policy->budgets->len },
		{ "commands", policy_judges_execs(policy) },
		{ "writes", policy->deny_writes },
		{ "changes", policy->deny_changes },
		{ "state", policy_compares_state(policy) || policy->sources->len },
	};
	g_autoptr(GPtrArray) names = g_ptr_array_new();

	for (size_t i = 0; i < G_N_ELEMENTS(rules); i++)
		if (rules[i].present)
			g_ptr_array_add(names, (char *)rules[i].name);
	profile_note_list(profile, "left out the rules on ", names,
			  ": a filter sees only a call's number and the values of its arguments");
}

GPtrArray *export_write(const struct export_format *format, const struct policy *policy,
			GString *out, GError **err)
{
	if (!policy_forbids_a_call(policy) && !policy_forbids_a_value(policy))
		return fail_null(err, FAILURE_INPUT,
				 "it forbids no call, socket family, ioctl or clone flag, so there "
				 "is nothing to export");

	g_autoptr(Profile) profile = profile_new(policy);
	if (!format->write(profile, out, err))
		return NULL;
	note_other_rules(profile);
	return g_ptr_array_ref(profile->notes);
}
