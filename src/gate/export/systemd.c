/*
 * A drop-in for a service. It always lists what is allowed, since systemd passes over a name that
 * its libseccomp does not know, and a denied call would then get through. There is one errno for
 * all that is not named, and that must be ENOSYS.
 */
#include "arch/arch.h"
#include "gate/calls/siblings.h"
#include "gate/export/export.h"

#include <errno.h>
#include <linux/sched.h>
#include <string.h>
#include <sys/socket.h>

#define LINE_WIDTH 100

/* libseccomp 2.5.4 knows the calls of Linux 5.17. Later ones also fill the gap in the numbers. */
#define LAST_OF_LINUX_5_17 450
#define LAST_OF_GAP 423

/* Under the filter, systemd tells the manager that the program is about to start. */
static const char *const own_calls[] = { "execve", "write", NULL };

/* It takes these for allowed if the filter names them at all, even with an errno. */
static const char *const looked_for[] = { "capget", "capset", "prctl", "write", NULL };

static const struct namespace_name {
	uint64_t flag;
	const char *name;
} namespaces[] = {
	{ CLONE_NEWCGROUP, "cgroup" }, { CLONE_NEWIPC, "ipc" }, { CLONE_NEWNS, "mnt" },
	{ CLONE_NEWNET, "net" },       { CLONE_NEWPID, "pid" }, { CLONE_NEWUSER, "user" },
	{ CLONE_NEWUTS, "uts" },
};

/* @start, such as "SystemCallFilter=~", begins each line. */
static void append_lines(GString *out, const char *start, const GPtrArray *words)
{
	size_t line = 0;

	for (unsigned i = 0; i < words->len; i++) {
		if (!i || out->len - line + strlen(words->pdata[i]) >= LINE_WIDTH) {
			g_string_append(out, i ? "\n" : "");
			line = out->len;
			g_string_append(out, start);
		} else {
			g_string_append_c(out, ' ');
		}
		g_string_append(out, words->pdata[i]);
	}
	g_string_append(out, words->len ? "\n" : "");
}

/* Whether systemd can be expected to know the name, and not to warn of it. */
static bool is_established(const char *call)
{
	int number = abi_find(ABI_NATIVE, call);

	return number < (int)arch_info.first_recent_call ||
	       (number > LAST_OF_GAP && number <= LAST_OF_LINUX_5_17);
}

static void append_calls(const struct profile *profile, GString *out)
{
	const struct policy *policy = profile->policy;
	g_autoptr(GPtrArray) calls = profile_calls(), allowed = g_ptr_array_new();
	g_autoptr(GPtrArray) denied = g_ptr_array_new_with_free_func(g_free);
	bool listed = policy_omits(policy, NULL) || policy_denies(policy, NULL);

	for (unsigned i = 0; i < calls->len; i++) {
		char *call = calls->pdata[i];
		int error = profile_error(profile, call);

		if (!error && (listed || is_established(call)))
			g_ptr_array_add(allowed, call);
		/* This also takes it out of systemd's @default. */
		if (error && is_established(call) && profile_singles_out(profile, call))
			g_ptr_array_add(
				denied,
				g_strconcat(call,
					    error == EPERM && !g_strv_contains(looked_for, call)
						    ? ":EPERM"
						    : "",
					    NULL));
	}
	g_string_append(out, "SystemCallErrorNumber=ENOSYS\nSystemCallFilter=\n");
	append_lines(out, "SystemCallFilter=", allowed);
	append_lines(out, "SystemCallFilter=~", denied);
}

/* systemd compares all 64 bits of a denied family, so only a list of the allowed ones holds. */
static void append_families(struct profile *profile, GString *out)
{
	const struct values *values = &profile->policy->values[VALUE_FAMILY];
	g_autoptr(GPtrArray) allowed = g_ptr_array_new();

	for (size_t i = 0; i < abi_constant_count; i++) {
		const struct abi_constant *each = &abi_constants[i];

		if (g_str_equal(each->kind, values->type->constants) && each->value != AF_UNSPEC &&
		    !values_omit(values, each->value) && !values_deny(values, each->value))
			g_ptr_array_add(allowed, (char *)each->name);
	}
	if (!allowed->len)
		g_ptr_array_add(allowed, "none");
	g_string_append(out, "RestrictAddressFamilies=\n");
	append_lines(out, "RestrictAddressFamilies=", allowed);
	g_string_append(out, "SystemCallArchitectures=\nSystemCallArchitectures=native\n");
	profile_note(profile, "set SystemCallArchitectures=native, so no 32-bit program runs: "
			      "systemd does not restrict the sockets of one");
}

static void append_namespaces(struct profile *profile, GString *out)
{
	const struct values *values = &profile->policy->values[VALUE_CLONE];
	uint64_t rest = values_forbidden_flags(values);
	g_autoptr(GPtrArray) denied = g_ptr_array_new();

	for (size_t i = 0; i < G_N_ELEMENTS(namespaces); i++) {
		if (rest & namespaces[i].flag)
			g_ptr_array_add(denied, (char *)namespaces[i].name);
		rest &= ~namespaces[i].flag;
	}
	g_string_append(out, denied->len ? "RestrictNamespaces=\n" : "");
	append_lines(out, "RestrictNamespaces=~", denied);
	/* The upper ones are clone3's alone. */
	if ((uint32_t)rest)
		profile_note(profile,
			     "left out the clone flags that are not for the cgroup, ipc, mnt, "
			     "net, pid, user or uts namespace: systemd has no setting for them");
}

static void note_left_out(struct profile *profile)
{
	g_autoptr(GPtrArray) calls = profile_calls();

	if (values_can_fail(&profile->policy->values[VALUE_IOCTL]))
		profile_note(profile, "left out the rule on ioctls: systemd has no setting for it");
	for (unsigned i = 0; i < calls->len; i++) {
		g_autoptr(GPtrArray) partial =
			policy_partial_denials(profile->policy, calls->pdata[i]);
		const struct sibling *sibling = partial->len ? partial->pdata[0] : NULL;

		if (sibling && !profile_error(profile, sibling->call))
			profile_note(
				profile,
				"left out %s %s, which the denial of %s covers: systemd cannot "
				"tell it by its arguments",
				sibling->call, sibling->when, sibling->of);
	}
}

bool systemd_write(struct profile *profile, GString *out, GError **err)
{
	const struct values *families = &profile->policy->values[VALUE_FAMILY];
	g_autoptr(GPtrArray) added = g_ptr_array_new(), denied = g_ptr_array_new();

	if (!profile_check_for_launcher(profile, err))
		return false;
	profile_add(profile, own_calls, added, denied);
	profile_note_list(profile, "added ", added, ", which systemd calls to start the program");
	profile_note_list(
		profile, "systemd needs ", denied,
		", which the policy denies; it allows that anyway, or may not start the service");
	/* RestrictAddressFamilies= is not for socketpair, whose one family in practice is this. */
	if (values_omit(families, AF_UNIX) || values_deny(families, AF_UNIX))
		callset_add(profile->withheld, "socketpair", NULL);

	g_string_append(out, "# Written by `trapline export`. Save it as "
			     "/etc/systemd/system/NAME.service.d/calls.conf\n"
			     "# It replaces the unit's own filter. systemd adds the calls of its "
			     "@default to it.\n[Service]\n");
	append_calls(profile, out);
	if (values_can_fail(families))
		append_families(profile, out);
	append_namespaces(profile, out);
	note_left_out(profile);
	return true;
}
