#include "gate/probes/state.h"

#include "base/autoclose.h"
#include "base/failure.h"
#include "base/order.h"
#include "gate/probes/probe.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>

#define MOST_LISTED 100

struct watch {
	const char *key; /* of the policy */
	probe_reader *read;
	const char *subject;
	GHashTable *before;
	GError *failure;
};

struct state {
	GArray *watches;
	struct probe_owner owner;
};

static void clear_watch(void *data)
{
	struct watch *watch = data;

	g_hash_table_unref(watch->before);
	g_clear_error(&watch->failure);
}

static GHashTable *facts_new(void)
{
	return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
}

static void add_watch(struct state *state, const char *key, probe_reader *read, const char *subject)
{
	struct watch watch = { key, read, subject, facts_new(), NULL };

	if (state->owner.pid)
		read(subject, state->owner, watch.before, &watch.failure);
	else
		g_set_error(&watch.failure, FAILURE, FAILURE_CANNOT_RUN,
			    "a log cannot show the state before its run; gate the command itself, "
			    "or %s",
			    subject ? "leave this rule out" : "set unchanged_nftables: false");
	g_array_append_val(state->watches, watch);
}

static int open_network(int pid)
{
	g_autofree char *path = g_strdup_printf("/proc/%d/ns/net", pid);
	int network = open(path, O_RDONLY | O_CLOEXEC);

	return network < 0 ? -errno : network;
}

struct state *state_read(const struct policy *policy, int owner)
{
	struct state *state = g_new(struct state, 1);

	*state = (struct state){ g_array_new(false, false, sizeof(struct watch)),
				 { owner, open_network(owner) } };
	g_array_set_clear_func(state->watches, clear_watch);
	if (policy->unchanged_nftables)
		add_watch(state, "unchanged nftables", probe_nftables, NULL);
	for (unsigned i = 0; i < policy->unchanged_units->len; i++)
		add_watch(state, "unchanged unit", probe_unit, policy->unchanged_units->pdata[i]);
	for (unsigned i = 0; i < policy->optional_units->len; i++)
		add_watch(state, "unchanged unit", probe_optional_unit,
			  policy->optional_units->pdata[i]);
	for (unsigned i = 0; i < policy->unchanged->len; i++)
		add_watch(state, "unchanged", probe_files, policy->unchanged->pdata[i]);
	return state;
}

void state_free(struct state *state)
{
	if (!state)
		return;
	g_array_unref(state->watches);
	close_fd(&state->owner.network);
	g_free(state);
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

static void compare(const struct watch *watch, GHashTable *after, struct rule *rule)
{
	g_autoptr(GPtrArray) names = changed_names(watch->before, after);

	for (unsigned i = 0; i < MIN(names->len, MOST_LISTED); i++) {
		const char *name = names->pdata[i];
		g_autofree char *change = describe_change(g_hash_table_lookup(watch->before, name),
							  g_hash_table_lookup(after, name));

		rule_add_finding(rule, watch->subject ? NULL : "unchanged_nftables: false", "%s %s",
				 name, change);
	}
	if (names->len)
		rule_decide(rule, OUTCOME_FAIL, COUNTED("change"), PLURAL(names->len));
	rule_decide(rule, OUTCOME_PASS, "%s before and after",
		    g_hash_table_size(after) ? "the same" : "absent");
}

void state_judge(struct state *state, bool escalated, struct verdict *verdict)
{
	for (unsigned i = 0; i < state->watches->len; i++) {
		struct watch *watch = &g_array_index(state->watches, struct watch, i);
		struct rule *rule =
			verdict_add(verdict, "%s%s%s", watch->key, watch->subject ? " " : "",
				    watch->subject ? watch->subject : "");
		g_autoptr(GHashTable) after = facts_new();
		/* What could be read before the run is not skipped after it. */
		bool unprivileged = g_error_matches(watch->failure, FAILURE, PROBE_UNPRIVILEGED);
		bool absent = g_error_matches(watch->failure, FAILURE, PROBE_ABSENT);

		if (!watch->failure &&
		    watch->read(watch->subject, state->owner, after, &watch->failure))
			compare(watch, after, rule);
		else if (!unprivileged && !absent)
			rule_decide(rule, OUTCOME_INCONCLUSIVE, "%s", watch->failure->message);
		else if (unprivileged && escalated)
			rule_decide(rule, OUTCOME_INCONCLUSIVE,
				    "the command ran a setuid program, and so may have a privilege "
				    "that the gate lacks; run the gate as root");
		else
			rule_decide(rule, OUTCOME_SKIP, "skipped: %s", watch->failure->message);
		/* What was not waited for may yet change it. */
		if (rule->outcome == OUTCOME_PASS)
			rule_needs(rule, verdict->trace, SIGHT_END);
	}
}
