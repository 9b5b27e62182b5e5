/* What a policy's allowlist and denials say of each call. */
#include "arch/arch.h"
#include "gate/calls/siblings.h"
#include "gate/policy/policy.h"

#include <string.h>

static bool add_calls(struct callset **set, const char *calls, GError **err)
{
	if (!*set)
		*set = callset_new();
	return callset_add(*set, calls, err);
}

bool policy_allow(struct policy *policy, const char *calls, GError **err)
{
	g_auto(GStrv) names = g_strsplit_set(calls, "+,", -1);

	if (!add_calls(&policy->allowed, calls, err))
		return false;
	for (char **name = names; *name; name++)
		if (!strchr(*name, '@'))
			callset_add(policy->allowed_by_name, *name, NULL);
	return true;
}

bool policy_deny(struct policy *policy, const char *calls, GError **err)
{
	g_autoptr(Callset) added = callset_new();
	g_autoptr(GPtrArray) spared = callset_names(policy->allowed_by_name);

	if (!callset_add(added, calls, err))
		return false;
	for (unsigned i = 0; i < spared->len; i++) {
		const GArray *siblings = siblings_of(spared->pdata[i]);

		for (unsigned j = 0; j < siblings->len; j++) {
			const struct sibling *sibling = &g_array_index(siblings, struct sibling, j);

			if (callset_has(added, sibling->of))
				callset_remove(policy->allowed_by_name, sibling->call);
		}
	}
	return add_calls(&policy->denied, calls, err);
}

bool policy_deny_except(struct policy *policy, const char *calls, GError **err)
{
	return callset_add(policy->not_denied, calls, err);
}

bool policy_omits(const struct policy *policy, const char *call)
{
	return policy->allowed && !callset_has(policy->allowed, call) &&
	       !(call && counts_is_kernels_own(call));
}

static bool names_denial(const struct policy *policy, const char *call)
{
	return callset_has(policy->denied, call) && !callset_has(policy->not_denied, call) &&
	       !(call && counts_is_kernels_own(call));
}

static bool covers(const struct policy *policy, const struct sibling *sibling)
{
	return names_denial(policy, sibling->of) &&
	       !callset_has(policy->not_denied, sibling->call) &&
	       !callset_has(policy->allowed_by_name, sibling->call);
}

const char *policy_denial_of(const struct policy *policy, const char *call)
{
	if (!policy->denied || names_denial(policy, call))
		return policy->denied ? call : NULL;

	const GArray *siblings = siblings_of(call);
	for (unsigned i = 0; i < siblings->len; i++) {
		const struct sibling *sibling = &g_array_index(siblings, struct sibling, i);

		if (!sibling->when && covers(policy, sibling))
			return sibling->of;
	}
	return NULL;
}

bool policy_denies(const struct policy *policy, const char *call)
{
	return call ? policy_denial_of(policy, call) != NULL : names_denial(policy, NULL);
}

GPtrArray *policy_partial_denials(const struct policy *policy, const char *call)
{
	const GArray *siblings = siblings_of(call);
	GPtrArray *partial = g_ptr_array_new();

	for (unsigned i = 0; i < siblings->len; i++) {
		struct sibling *sibling = &g_array_index(siblings, struct sibling, i);

		if (sibling->when && covers(policy, sibling) && !policy_denies(policy, call))
			g_ptr_array_add(partial, sibling);
	}
	return partial;
}

struct condition *policy_condition(const struct policy *policy, const char *call)
{
	g_autoptr(GPtrArray) partial = policy_partial_denials(policy, call);
	struct condition *all = NULL;

	for (unsigned i = 0; i < partial->len; i++)
		condition_join(&all, ((const struct sibling *)partial->pdata[i])->condition);
	for (int kind = 0; kind < VALUE_KINDS; kind++) {
		g_autoptr(Condition) condition = values_condition(&policy->values[kind], call);

		if (condition)
			condition_join(&all, condition);
	}
	return all;
}

const char *policy_denial_in_io_uring(const struct policy *policy)
{
	for (unsigned slot = 0; policy->denied && slot < ABI_NUMBERS; slot++)
		if (policy_denies(policy, abi_name(slot)) && siblings_in_io_uring(abi_name(slot)))
			return policy_denial_of(policy, abi_name(slot));
	return NULL;
}

bool policy_forbids_a_call(const struct policy *policy)
{
	g_autoptr(GPtrArray) names = policy->denied ? callset_names(policy->denied) : NULL;

	for (unsigned i = 0; names && i < names->len; i++)
		if (names_denial(policy, names->pdata[i]) && !callset_is_carrier(names->pdata[i]))
			return true;
	return policy_omits(policy, NULL) || policy_denies(policy, NULL);
}
