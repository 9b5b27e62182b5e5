#include "gate/export/profile.h"

#include "arch/arch.h"
#include "base/failure.h"
#include "base/order.h"
#include "gate/calls/siblings.h"

#include <errno.h>

#define FIRST_TIME64 403 /* on every 32-bit ABI */

static const char *const to_end[] = { "exit", "exit_group", "rt_sigreturn", "sigreturn", NULL };
static const char *const io_uring[] = { "io_uring_setup", "io_uring_enter", "io_uring_register",
					NULL };

static bool is_allowed(const struct profile *profile, const char *call)
{
	const struct policy *policy = profile->policy;

	/* An unknown call may do the same as a denied one. */
	if (!call || (!abi_knows(call) && !callset_has(policy->allowed_by_name, call) &&
		      !callset_has(policy->not_denied, call)))
		return false;
	return !callset_has(profile->withheld, call) &&
	       (callset_has(profile->added, call) ||
		(!policy_omits(policy, call) && !policy_denies(policy, call)));
}

static void allow_ending(struct profile *profile)
{
	g_autoptr(GPtrArray) added = g_ptr_array_new();

	for (const char *const *call = to_end; *call; call++) {
		if (!is_allowed(profile, *call))
			g_ptr_array_add(added, (char *)*call);
		callset_add(profile->added, *call, NULL);
	}
	profile_note_list(profile, "added ", added,
			  ", so that a program can end, and return from a signal handler");
}

static void withhold_io_uring(struct profile *profile)
{
	const struct policy *policy = profile->policy;
	const char *work = policy_denial_in_io_uring(policy);

	if (!work && values_can_fail(&policy->values[VALUE_FAMILY]))
		work = "socket";
	if (!work || !is_allowed(profile, *io_uring))
		return;
	if (callset_has(policy->allowed, *io_uring) || callset_has(policy->not_denied, *io_uring)) {
		profile_note(profile,
			     "the policy allows io_uring, through which a program can do "
			     "the work of %s unfiltered",
			     work);
		return;
	}
	for (const char *const *call = io_uring; *call; call++)
		callset_add(profile->withheld, *call, NULL);
	profile_note(profile,
		     "io_uring gets ENOSYS, since it could do the work of %s unfiltered; "
		     "to keep it, add deny_except: [\"@io_uring\"]",
		     work);
}

/* Programs fall back from clone3 to clone and from openat2 to openat, where flags can be read. */
static void withhold_unreadable(struct profile *profile)
{
	g_autoptr(GPtrArray) calls = profile_calls(), withheld = g_ptr_array_new();
	g_autoptr(GPtrArray) added = g_ptr_array_new(), denied = g_ptr_array_new();

	for (unsigned i = 0; i < calls->len; i++) {
		g_autoptr(Condition) condition = policy_condition(profile->policy, calls->pdata[i]);

		if (condition && condition->in_memory && is_allowed(profile, calls->pdata[i])) {
			callset_add(profile->withheld, calls->pdata[i], NULL);
			g_ptr_array_add(withheld, calls->pdata[i]);
		}
	}
	profile_note_list(profile, "", withheld,
			  " gets ENOSYS, since a filter cannot read its flags; libc falls back");
	if (callset_has(profile->withheld, "clone3"))
		profile_add(profile, (const char *[]){ "clone", NULL }, added, denied);
	profile_note_list(profile, "added ", added, " in its place");
}

struct profile *profile_new(const struct policy *policy)
{
	struct profile *profile = g_new(struct profile, 1);

	*profile = (struct profile){ policy, callset_new(), callset_new(),
				     g_ptr_array_new_with_free_func(g_free) };
	allow_ending(profile);
	withhold_io_uring(profile);
	withhold_unreadable(profile);
	return profile;
}

void profile_free(struct profile *profile)
{
	callset_free(profile->added);
	callset_free(profile->withheld);
	g_ptr_array_unref(profile->notes);
	g_free(profile);
}

bool profile_singles_out(const struct profile *profile, const char *call)
{
	return policy_denies(profile->policy, call) && !policy_denies(profile->policy, NULL);
}

void profile_add(struct profile *profile, const char *const *calls, GPtrArray *added,
		 GPtrArray *denied)
{
	for (; *calls; calls++) {
		GPtrArray *list = profile_singles_out(profile, *calls) ? denied : added;

		if (is_allowed(profile, *calls) ||
		    g_ptr_array_find_with_equal_func(list, *calls, g_str_equal, NULL))
			continue;
		g_ptr_array_add(list, (char *)*calls);
		if (list == added)
			callset_add(profile->added, *calls, NULL);
	}
}

bool profile_check_for_launcher(const struct profile *profile, GError **err)
{
	const struct callset *sets[] = { profile->policy->allowed, profile->policy->not_denied };

	for (size_t i = 0; i < G_N_ELEMENTS(sets); i++) {
		g_autoptr(GPtrArray) names = sets[i] ? callset_names(sets[i]) : g_ptr_array_new();

		for (unsigned j = 0; j < names->len; j++)
			if (!abi_knows(names->pdata[j]) && is_allowed(profile, names->pdata[j]))
				return fail(err, FAILURE_INPUT,
					    "%s has no name, and this format takes no numbers; "
					    "leave it out, or export bpf",
					    (const char *)names->pdata[j]);
	}
	return !profile_singles_out(profile, "execve") ||
	       fail(err, FAILURE_INPUT,
		    "it denies execve, which starts the program under the filter; export a policy "
		    "that extends it with `deny_except: [execve]`");
}

/* glibc runs on Linux 3.2, so it and most programs can do without any later call. */
static bool is_newer(const char *call)
{
	int number = abi_find(ABI_NATIVE, call);

	return number < 0 ? abi_find(ABI_COMPAT, call) >= FIRST_TIME64
			  : number > (int)arch_info.last_call_of_linux_3_2;
}

/* Such as pipe2, where the allowlist has only pipe. */
static bool has_fallback(const struct profile *profile, const char *call)
{
	const GArray *siblings = siblings_of(call);

	for (unsigned i = 0; i < siblings->len; i++) {
		const struct sibling *sibling = &g_array_index(siblings, struct sibling, i);
		int number = abi_find(ABI_NATIVE, sibling->of);

		if (number >= 0 && number < abi_find(ABI_NATIVE, call) &&
		    is_allowed(profile, sibling->of) &&
		    (!profile_singles_out(profile, call) ||
		     callset_has(profile->policy->not_denied, sibling->of)))
			return true;
	}
	return false;
}

/* One such as vfork, which stands for flags that it is not given. */
static bool implies_forbidden(const struct policy *policy, const char *call)
{
	const struct values *flags = &policy->values[VALUE_CLONE];
	const struct value_call *row = values_call(flags, call);

	return row && row->implied & values_forbidden_flags(flags);
}

int profile_error(const struct profile *profile, const char *call)
{
	if (is_allowed(profile, call))
		return implies_forbidden(profile->policy, call) ? EPERM : 0;
	return !call || !abi_knows(call) || is_newer(call) || has_fallback(profile, call) ? ENOSYS
											  : EPERM;
}

struct condition *profile_condition(const struct profile *profile, const char *call, int *error)
{
	const struct policy *policy = profile->policy;

	/* It is what programs expect of a kernel that lacks a family, and they go on without it. */
	*error = values_call(&policy->values[VALUE_FAMILY], call) ? EAFNOSUPPORT : EPERM;
	return profile_error(profile, call) ? NULL : policy_condition(policy, call);
}

GPtrArray *profile_calls(void)
{
	g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
	GPtrArray *calls = g_ptr_array_new();

	for (unsigned slot = 0; slot < SLOT_COUNT; slot++) {
		char *call = (char *)abi_name(slot);

		if (call && !callset_is_carrier(call) && g_hash_table_add(seen, call))
			g_ptr_array_add(calls, call);
	}
	g_ptr_array_sort(calls, order_items);
	return calls;
}

void profile_note(struct profile *profile, const char *format, ...)
{
	va_list values;

	va_start(values, format);
	g_ptr_array_add(profile->notes, g_strdup_vprintf(format, values));
	va_end(values);
}

void profile_note_list(struct profile *profile, const char *before, const GPtrArray *names,
		       const char *after)
{
	g_autoptr(GString) list = g_string_new(NULL);

	for (unsigned i = 0; i < names->len; i++)
		g_string_append_printf(list, "%s%s",
				       !i                   ? ""
				       : i + 1 < names->len ? ", "
							    : " and ",
				       (const char *)names->pdata[i]);
	if (names->len)
		profile_note(profile, "%s%s%s", before, list->str, after);
}
