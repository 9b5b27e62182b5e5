/*
 * The seccomp profile of an OCI runtime. It always lists what is allowed, since a runtime passes
 * over a name that its libseccomp does not know, and a denied call would then get through.
 */
#include "arch/arch.h"
#include "base/failure.h"
#include "base/order.h"
#include "gate/export/export.h"

#include <errno.h>
#include <jansson.h>

/* libseccomp takes about nine instructions for each, and the kernel 4096 in all. */
#define MOST_COMPARISONS 256

/*
 * What a runtime calls between loading the filter and starting the program. Without noNewPrivileges
 * it must load the filter early, while it is still privileged. Calls that it can do without are not
 * here. runc's include those that Go's scheduler and allocator may make at any time.
 */
static const struct runtime {
	const char *name;
	const char *const *always, *const *early;
} runtimes[] = {
	{ "crun", (const char *const[]){ "close", "execve", NULL },
	  (const char *const[]){ "capset", "prctl", "pselect6", "read", "select", "rt_sigaction",
				 "rt_sigprocmask", "setresgid", "setresuid", "write", NULL } },
	{ "runc", (const char *const[]){ "clock_gettime", "close",      "epoll_ctl", "epoll_pwait",
					 "execve",        "fcntl",      "fstat",     "fstatfs",
					 "futex",         "getdents64", "getpid",    "madvise",
					 "mmap",          "nanosleep",  "openat",    "readlinkat",
					 "sched_yield",   "statx",      "write",     NULL },
	  (const char *const[]){ "capget", "capset", "chdir", "faccessat", "getcwd", "getegid",
				 "geteuid", "getgid", "getgroups", "getuid", "getppid",
				 "newfstatat", "prctl", "read", "setgid", "setgroups", "setuid",
				 "fchown", NULL } },
};

static void add_runtimes(struct profile *profile)
{
	g_autoptr(GPtrArray) added = g_ptr_array_new();

	for (size_t i = 0; i < G_N_ELEMENTS(runtimes); i++) {
		const struct runtime *runtime = &runtimes[i];
		g_autoptr(GPtrArray) always = g_ptr_array_new(), early = g_ptr_array_new();
		g_autofree char *needs = g_strdup_printf("%s needs ", runtime->name);

		profile_add(profile, runtime->always, added, always);
		profile_add(profile, runtime->early, added, early);
		profile_note_list(profile, needs, always,
				  ", which the policy denies, so it may start no container");
		profile_note_list(
			profile, needs, early,
			", which the policy denies, unless the container has noNewPrivileges");
	}
	g_ptr_array_sort(added, order_items);
	profile_note_list(profile, "added ", added,
			  ", which crun and runc call before they start the program");
}

static json_t *rule_new(json_t *names, int error)
{
	json_t *rule = json_pack("{so ss}", "names", names, "action",
				 error ? "SCMP_ACT_ERRNO" : "SCMP_ACT_ALLOW");

	if (error)
		json_object_set_new(rule, "errnoRet", json_integer(error));
	return rule;
}

/* The rules for one call that has a condition. */
struct comparisons {
	const char *call;
	const struct condition *condition;
	int error;
	json_t *allowing, *refusing;
};

static void add_comparison(const struct comparisons *all, json_t *comparison, bool allows)
{
	json_t *rule = rule_new(json_pack("[s]", all->call), allows ? 0 : all->error);

	json_object_set_new(comparison, "index", json_integer(all->condition->argument - 1));
	json_object_set_new(rule, "args", json_pack("[o]", comparison));
	json_array_append_new(allows ? all->allowing : all->refusing, rule);
}

/*
 * Of the matches that can hold for the values in @part: whether there is any, whether one holds for
 * them all, and else in @open the bits that one still looks at.
 */
static bool classify(const GArray *matches, struct match part, bool *sure, uint64_t *open)
{
	bool any = false;

	for (unsigned i = 0; i < matches->len; i++) {
		const struct match *match = &g_array_index(matches, struct match, i);

		if ((match->value ^ part.value) & match->mask & part.mask)
			continue;
		any = true;
		*sure |= !(match->mask & ~part.mask);
		*open = *open ? *open : match->mask & ~part.mask;
	}
	return any;
}

/*
 * A rule has one comparison for an argument, cannot say "none of these", and may not overlap one
 * with another action. So the values are halved, bit by bit, until each part has one answer.
 */
static void divide(const struct comparisons *all, struct match part)
{
	const struct condition *condition = all->condition;
	bool refused = false, listed = !condition->only->len;
	uint64_t open = 0;
	bool doubted = classify(condition->refused, part, &refused, &open);

	refused |= !classify(condition->only, part, &listed, &open) && !listed;
	if (refused || (listed && !doubted)) {
		add_comparison(all,
			       json_pack("{ss sI sI}", "op", "SCMP_CMP_MASKED_EQ", "value",
					 (json_int_t)part.mask, "valueTwo", (json_int_t)part.value),
			       !refused);
		return;
	}

	uint64_t bit = 1ULL << (g_bit_storage(open) - 1);
	divide(all, (struct match){ part.mask | bit, part.value });
	divide(all, (struct match){ part.mask | bit, part.value | bit });
}

static void add_comparisons(const struct comparisons *all)
{
	if (!condition_is_on_pointer(all->condition)) {
		divide(all, (struct match){ 0, 0 });
		return;
	}
	add_comparison(all, json_pack("{ss si}", "op", "SCMP_CMP_EQ", "value", 0),
		       condition_holds(all->condition, 0));
	add_comparison(all, json_pack("{ss si}", "op", "SCMP_CMP_NE", "value", 0),
		       condition_holds(all->condition, 1));
}

static bool add_rules(const struct profile *profile, json_t *rules, GError **err)
{
	g_autoptr(GPtrArray) calls = profile_calls();
	json_auto_t *allowed = json_array(), *refused = json_array();
	json_auto_t *allowing = json_array(), *refusing = json_array();

	for (unsigned i = 0; i < calls->len; i++) {
		const char *call = calls->pdata[i];
		int error = profile_error(profile, call), otherwise;
		g_autoptr(Condition) condition = profile_condition(profile, call, &otherwise);

		if (condition)
			add_comparisons(&(struct comparisons){ call, condition, otherwise, allowing,
							       refusing });
		else if (error != ENOSYS)
			json_array_append_new(error ? refused : allowed, json_string(call));
	}
	if (json_array_size(allowing) > MOST_COMPARISONS)
		return fail(err, FAILURE_INPUT,
			    "its rules on arguments take %zu comparisons, over the limit of %d; "
			    "deny fewer ioctls, list those to allow, or export bpf",
			    json_array_size(allowing), MOST_COMPARISONS);
	json_array_append_new(rules, rule_new(json_incref(allowed), 0));
	if (json_array_size(refused))
		json_array_append_new(rules, rule_new(json_incref(refused), EPERM));
	json_array_extend(rules, allowing);
	/* These only choose the errno. */
	if (json_array_size(allowing) + json_array_size(refusing) <= MOST_COMPARISONS)
		json_array_extend(rules, refusing);
	return true;
}

bool oci_write(struct profile *profile, GString *out, GError **err)
{
	json_auto_t *rules = json_array();
	json_auto_t *entries = json_array();

	if (!profile_check_for_launcher(profile, err))
		return false;
	add_runtimes(profile);
	if (!add_rules(profile, rules, err))
		return false;
	for (int abi = 0; abi < ABI_COUNT; abi++)
		json_array_append_new(entries, json_string(arch_info.abis[abi].oci_name));
	/* libseccomp would apply the rule to socketcall too, without its comparison. */
	if (values_can_fail(&profile->policy->values[VALUE_FAMILY])) {
		json_array_remove(entries, ABI_COMPAT);
		profile_note(profile,
			     "left out %s, so no 32-bit program runs: a filter cannot read the "
			     "family of a socket in its socketcall",
			     arch_info.abis[ABI_COMPAT].oci_name);
	}

	json_auto_t *whole =
		json_pack("{ss si sO sO}", "defaultAction", "SCMP_ACT_ERRNO", "defaultErrnoRet",
			  ENOSYS, "architectures", entries, "syscalls", rules);
	g_autofree char *text = json_dumps(whole, JSON_INDENT(2));
	g_string_append_printf(out, "%s\n", text);
	return true;
}
