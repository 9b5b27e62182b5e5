/* The rules "unchanged": files, units and nftables must be the same after the run as before it. */
#include "base/autoclose.h"
#include "base/failure.h"
#include "base/order.h"
#include "gate/rules/rule.h"
#include "gate/state/state.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>

struct item {
	const char *key; /* of the policy */
	state_reader *read;
	const char *subject;
	GHashTable *before;
	GError *failure;
};

struct unchanged {
	const struct scope *scope;
	GArray *items;
	struct state_owner owner;
};

static void clear_item(void *data)
{
	struct item *item = data;

	g_hash_table_unref(item->before);
	g_clear_error(&item->failure);
}

static GHashTable *facts_new(void)
{
	return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
}

static void add_item(struct unchanged *unchanged, const char *key, state_reader *read,
		     const char *subject)
{
	struct item item = { key, read, subject, facts_new(), NULL };

	if (unchanged->owner.pid)
		read(subject, unchanged->owner, item.before, &item.failure);
	else
		g_set_error(&item.failure, FAILURE, FAILURE_CANNOT_RUN,
			    "a log cannot show the state before its run; gate the command itself, "
			    "or %s",
			    subject ? "leave this rule out" : "set unchanged_nftables: false");
	g_array_append_val(unchanged->items, item);
}

static int open_network(int pid)
{
	g_autofree char *path = g_strdup_printf("/proc/%d/ns/net", pid);
	int network = open(path, O_RDONLY | O_CLOEXEC);

	return network < 0 ? -errno : network;
}

static void *open_rule(const struct scope *scope, struct sink *sink)
{
	const struct policy *policy = scope->policy;
	struct unchanged *unchanged = g_new(struct unchanged, 1);

	*unchanged = (struct unchanged){ scope,
					 g_array_new(false, false, sizeof(struct item)),
					 { scope->owner, open_network(scope->owner) } };
	g_array_set_clear_func(unchanged->items, clear_item);
	if (policy->unchanged_nftables) {
		sink_want_actions(sink, 1U << ACTION_EXEC); /* to see a setuid program */
		add_item(unchanged, "unchanged nftables", state_read_nftables, NULL);
	}
	for (unsigned i = 0; i < policy->unchanged_units->len; i++)
		add_item(unchanged, "unchanged unit", state_read_unit,
			 policy->unchanged_units->pdata[i]);
	for (unsigned i = 0; i < policy->optional_units->len; i++)
		add_item(unchanged, "unchanged unit", state_read_optional_unit,
			 policy->optional_units->pdata[i]);
	for (unsigned i = 0; i < policy->unchanged->len; i++)
		add_item(unchanged, "unchanged", state_read_files, policy->unchanged->pdata[i]);
	return unchanged;
}

static void close_rule(void *state)
{
	struct unchanged *unchanged = state;

	g_array_unref(unchanged->items);
	close_fd(&unchanged->owner.network);
	g_free(unchanged);
}

static char *describe_change(const char *before, const char *after)
{
	if (!before || !after)
		return g_strdup(before ? "was removed" : "was created");

	g_auto(GStrv) old = g_strsplit(before, "\t", -1), new = g_strsplit(after, "\t", -1);
	GString *text = g_string_new("has changed");
	const char *joint = ": ";
	for (size_t i = 0; old[i] && new[i]; i++) {
		if (strcmp(old[i], new[i]) != 0) {
			g_string_append_printf(text, "%s%s is now %s", joint, old[i],
					       strchr(new[i], '=') ? strchr(new[i], '=') + 1
								   : new[i]);
			joint = ", ";
		}
	}
	return g_string_free(text, false);
}

static GPtrArray *changed_names(GHashTable *before, GHashTable *after)
{
	GPtrArray *names = g_ptr_array_new();
	GHashTableIter each;
	void *name, *fact;

	for (g_hash_table_iter_init(&each, before); g_hash_table_iter_next(&each, &name, &fact);)
		if (g_strcmp0(fact, g_hash_table_lookup(after, name)) != 0)
			g_ptr_array_add(names, name);
	for (g_hash_table_iter_init(&each, after); g_hash_table_iter_next(&each, &name, &fact);)
		if (!g_hash_table_contains(before, name))
			g_ptr_array_add(names, name);
	g_ptr_array_sort(names, order_items);
	return names;
}

static void compare(const struct item *item, GHashTable *after, struct rule *rule)
{
	g_autoptr(GPtrArray) names = changed_names(item->before, after);

	for (unsigned i = 0; i < MIN(names->len, MOST_FINDINGS); i++) {
		const char *name = names->pdata[i];
		g_autofree char *change = describe_change(g_hash_table_lookup(item->before, name),
							  g_hash_table_lookup(after, name));

		rule_add_finding(rule, item->subject ? NULL : "unchanged_nftables: false", "%s %s",
				 name, change);
	}
	if (names->len)
		rule_decide(rule, OUTCOME_FAIL, COUNTED("change"), PLURAL(names->len));
	rule_decide(rule, OUTCOME_PASS, "%s before and after",
		    g_hash_table_size(after) ? "the same" : "absent");
}

static void report(void *state, const struct session *session, struct verdict *verdict)
{
	struct unchanged *unchanged = state;

	for (unsigned i = 0; i < unchanged->items->len; i++) {
		struct item *item = &g_array_index(unchanged->items, struct item, i);
		struct rule *rule =
			verdict_add(verdict, "%s%s%s", item->key, item->subject ? " " : "",
				    item->subject ? item->subject : "");
		g_autoptr(GHashTable) after = facts_new();
		/* What could be read before the run is not skipped after it. */
		bool unprivileged = g_error_matches(item->failure, FAILURE, STATE_UNPRIVILEGED);
		bool absent = g_error_matches(item->failure, FAILURE, STATE_ABSENT);

		if (!item->failure &&
		    item->read(item->subject, unchanged->owner, after, &item->failure))
			compare(item, after, rule);
		else if (!unprivileged && !absent)
			rule_decide(rule, OUTCOME_INCONCLUSIVE, "%s", item->failure->message);
		else if (unprivileged && unchanged->scope->escalated)
			rule_decide(rule, OUTCOME_INCONCLUSIVE,
				    "the command ran a setuid program, and so may have a privilege "
				    "that the gate lacks; run the gate as root");
		else
			rule_decide(rule, OUTCOME_SKIP, "skipped: %s", item->failure->message);
		/* What was not waited for may yet change it. */
		if (rule->outcome == OUTCOME_PASS)
			rule_needs(rule, session->trace, SIGHT_END);
	}
}

const struct rule_ops unchanged_rule = {
	.is_set = policy_compares_state,
	.open = open_rule,
	.close = close_rule,
	.report = report,
};
