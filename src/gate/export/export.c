#include "gate/export/export.h"

#include "abi/calls.h"
#include "base/failure.h"
#include "base/order.h"
#include "trace/filter.h"

#include <errno.h>
#include <jansson.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <string.h>

#define UNIT_LINE_WIDTH 100

static bool permits(const struct policy *policy, const char *call)
{
	return !policy_omits(policy, call) && !policy_denies(policy, call);
}

/* The calls that are treated otherwise than those that the policy does not name. */
static GPtrArray *list_exceptions(const struct policy *policy, GError **err)
{
	const struct callset *sets[] = { policy->allowed, policy->denied, policy->not_denied };
	g_autoptr(GPtrArray) calls = g_ptr_array_new();

	if (!permits(policy, NULL))
		g_ptr_array_add(calls, "restart_syscall");
	for (size_t i = 0; i < G_N_ELEMENTS(sets); i++) {
		g_autoptr(GPtrArray) names = sets[i] ? callset_names(sets[i]) : g_ptr_array_new();

		for (unsigned j = 0; j < names->len; j++) {
			const char *name = names->pdata[j];

			if (permits(policy, name) == permits(policy, NULL) ||
			    g_ptr_array_find_with_equal_func(calls, name, g_str_equal, NULL))
				continue;
			if (!abi_knows(name))
				return fail_null(
					err, FAILURE_INPUT,
					"%s has no name, and this format takes no numbers; "
					"leave it out, or export bpf",
					name);
			g_ptr_array_add(calls, names->pdata[j]);
		}
	}
	g_ptr_array_sort(calls, order_items);
	return g_steal_pointer(&calls);
}

static bool write_oci(const struct policy *policy, GString *out, GError **err)
{
	g_autoptr(GPtrArray) calls = list_exceptions(policy, err);
	const char *const actions[] = { "SCMP_ACT_ERRNO", "SCMP_ACT_ALLOW" };
	bool by_default = permits(policy, NULL);

	if (!calls)
		return false;

	json_t *names = json_array(), *rules = json_array();
	for (unsigned i = 0; i < calls->len; i++)
		json_array_append_new(names, json_string(calls->pdata[i]));

	json_auto_t *rule = json_pack("{so ss}", "names", names, "action", actions[!by_default]);
	if (calls->len)
		json_array_append(rules, rule);

	json_auto_t *profile =
		json_pack("{ss s[sss] so}", "defaultAction", actions[by_default], "architectures",
			  "SCMP_ARCH_X86_64", "SCMP_ARCH_X86", "SCMP_ARCH_X32", "syscalls", rules);
	g_autofree char *text = json_dumps(profile, JSON_INDENT(2));
	g_string_append_printf(out, "%s\n", text);
	return true;
}

static bool write_systemd(const struct policy *policy, GString *out, GError **err)
{
	g_autoptr(GPtrArray) calls = list_exceptions(policy, err);
	size_t line_start = 0;

	if (!calls)
		return false;
	g_string_append(out, "# Written by `trapline export`. Save it as "
			     "/etc/systemd/system/NAME.service.d/calls.conf\n"
			     "[Service]\nSystemCallErrorNumber=EPERM");
	for (unsigned i = 0; i < calls->len; i++) {
		if (!i || out->len - line_start + strlen(calls->pdata[i]) > UNIT_LINE_WIDTH) {
			line_start = out->len;
			g_string_append_printf(out, "\nSystemCallFilter=%s",
					       permits(policy, NULL) ? "~" : "");
		} else {
			g_string_append_c(out, ' ');
		}
		g_string_append(out, calls->pdata[i]);
	}
	g_string_append_c(out, '\n');
	return true;
}

static bool write_bpf(const struct policy *policy, GString *out, GError **err)
{
	const struct callset *sets[] = { policy->allowed, policy->denied, policy->not_denied };
	struct filter_rule rules[SLOT_COUNT];
	char spare[ABI_NAME_SIZE];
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
	for (unsigned slot = 0; slot < SLOT_COUNT; slot++) {
		const char *call =
			slot == SLOT_FAR ? NULL : abi_spell(slot, abi_number(slot), spare);

		rules[slot] = (struct filter_rule){
			permits(policy, call) ? SECCOMP_RET_ALLOW : SECCOMP_RET_ERRNO | EPERM, NULL
		};
	}

	g_autoptr(GArray) code = filter_compile(rules);
	g_string_append_len(out, code->data, code->len * sizeof(struct sock_filter));
	return true;
}

const struct export_format export_formats[] = {
	{ "oci", false, write_oci },
	{ "systemd", false, write_systemd },
	{ "bpf", true, write_bpf },
	{ 0 },
};
