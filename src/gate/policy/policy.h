/* The rules that a program is held to. Every failure here is a FAILURE_INPUT. */
#pragma once
#include "gate/policy/budget.h"
#include "gate/policy/exec_rule.h"
#include "gate/policy/plan.h"
#include "gate/policy/source.h"
#include "gate/policy/tool.h"
#include "gate/policy/values.h"

#define POLICY_LARGEST (1 << 20)
#define POLICY_UNSET (-1)

struct policy {
	struct callset *allowed; /* NULL if there is no allowlist */
	struct callset *denied, *not_denied;
	/* Those named after the last denial of a sibling, which so spares them. */
	struct callset *allowed_by_name;
	GPtrArray *budgets;

	struct values values[VALUE_KINDS];
	GPtrArray *paths[LIST_KINDS]; /* absolute paths and globs */

	GPtrArray *deny_exec, *allow_exec;
	GPtrArray *tools, *runners; /* the built-in ones, and then the policy's */
	bool deny_tools;

	bool deny_writes;
	GPtrArray *allow_writes; /* absolute paths and globs */

	bool deny_changes;
	GPtrArray *allow_changes, *allow_sockets;

	GPtrArray *unchanged, *unchanged_units, *optional_units;
	bool unchanged_nftables;
	GPtrArray *sources;

	struct load_plan load;
	int64_t served, expect_exit; /* or POLICY_UNSET */
	bool pass_exit, block;
	unsigned parents, depth; /* while a file is read: how many `extends` so far, and how deep */
	double timeout, settle;  /* in seconds; a timeout of 0 is none */
};
typedef struct policy Policy;

/* One with no rule. The functions below add to it, and a later setting replaces an earlier one. */
struct policy *policy_new(void);
void policy_free(struct policy *policy);

typedef bool policy_adder(struct policy *policy, const char *text, GError **err);

bool policy_add_file(struct policy *policy, const char *path, GError **err);
/* As if @text were what @path holds. */
bool policy_add_text(struct policy *policy, const char *text, const char *path, GError **err);
bool policy_add_preset(struct policy *policy, const char *name, GError **err);

bool policy_allow(struct policy *policy, const char *calls, GError **err);
bool policy_allow_file(struct policy *policy, const char *path, GError **err);
bool policy_deny(struct policy *policy, const char *calls, GError **err);
bool policy_deny_except(struct policy *policy, const char *calls, GError **err);
bool policy_add_budget(struct policy *policy, const char *text, GError **err);
bool policy_deny_exec(struct policy *policy, const char *rules, GError **err);
bool policy_allow_exec(struct policy *policy, const char *rules, GError **err);
/* @list points to one of policy->paths. */
bool policy_list_path(void *list, const char *path, GError **err);
bool policy_allow_write(struct policy *policy, const char *path, GError **err);
bool policy_add_unchanged(struct policy *policy, const char *path, GError **err);
bool policy_add_unit(struct policy *policy, const char *unit, GError **err);
bool policy_add_optional_unit(struct policy *policy, const char *unit, GError **err);

/* @call is NULL for numbers that have no name in general. */
bool policy_omits(const struct policy *policy, const char *call);  /* from its allowlist */
bool policy_denies(const struct policy *policy, const char *call); /* itself, or as a sibling */

/* The call whose denial covers @call, which may be that call itself; or NULL. */
const char *policy_denial_of(const struct policy *policy, const char *call);

/* The same, where it covers only some uses of @call. Each is a struct sibling. */
GPtrArray *policy_partial_denials(const struct policy *policy, const char *call);

/* What the arguments of @call must meet, by those and by the rules on values; or NULL. */
struct condition *policy_condition(const struct policy *policy, const char *call);

/* A denied call whose work io_uring could do unseen, or NULL. */
const char *policy_denial_in_io_uring(const struct policy *policy);

/* Whether there is any call that the allowlist and the denials forbid. */
bool policy_forbids_a_call(const struct policy *policy);

/* The same for a socket family, an ioctl or a clone flag. */
bool policy_forbids_a_value(const struct policy *policy);

bool policy_judges_execs(const struct policy *policy);
bool policy_judges_paths(const struct policy *policy);
bool policy_compares_state(const struct policy *policy);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Policy, policy_free)
