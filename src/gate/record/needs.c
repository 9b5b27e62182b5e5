#include "gate/record/needs.h"

#include "gate/policy/allowances.h"
#include "gate/scope/links.h"

#include <unistd.h>

const char *const need_keys[NEED_KINDS] = { "allow_writes", "allow_sockets", "allow_changes" };

void needs_free(struct needs *needs)
{
	for (int kind = 0; needs && kind < NEED_KINDS; kind++)
		g_ptr_array_unref(needs->texts[kind]);
	g_free(needs);
}

/* Whether it is a line that we can write. */
static bool take_fix(struct needs *needs, const char *fix)
{
	g_autoptr(Node) line = node_parse(fix, "a finding", NULL);

	for (int kind = 0; line && kind < NEED_KINDS; kind++) {
		const struct node *list = node_get(line, need_keys[kind]);
		const char *text = list ? node_item(list, 0)->text : NULL;

		if (!text)
			continue;
		/* A log may not say where the run began. */
		g_ptr_array_add(needs->texts[kind], kind == NEED_WRITE
							    ? g_canonicalize_filename(text, NULL)
							    : g_strdup(text));
		return true;
	}
	return false;
}

static bool take_rule(struct needs *needs, const struct rule *rule)
{
	/* The last says how many more there are. */
	unsigned listed = rule->findings->len - (rule->unlisted_fixes->len > 0);
	bool all = rule->findings->len;

	for (unsigned i = 0; i < rule->findings->len; i++) {
		const char *fix = g_array_index(rule->findings, struct finding, i).fix;

		listed -= fix && take_fix(needs, fix);
	}
	for (unsigned i = 0; i < rule->unlisted_fixes->len; i++)
		all &= take_fix(needs, rule->unlisted_fixes->pdata[i]);
	return all && !listed;
}

struct needs *needs_take(struct verdict *verdict)
{
	struct needs *needs = g_new(struct needs, 1);

	for (int kind = 0; kind < NEED_KINDS; kind++)
		needs->texts[kind] = g_ptr_array_new_with_free_func(g_free);
	for (unsigned i = verdict->rules->len; i--;)
		if (take_rule(needs, verdict->rules->pdata[i]) &&
		    !trace_gap(verdict->trace, SIGHT_CHANGES | SIGHT_END))
			g_ptr_array_remove_index(verdict->rules, i);
	return needs;
}

GPtrArray *needs_entries(const struct policy *policy, enum need_kind kind)
{
	GPtrArray *const lists[] = { policy->allow_writes, policy->allow_sockets,
				     policy->allow_changes };

	return lists[kind];
}

/* As for the rule on writes, an entry stands also for what its links lead to. */
static GPtrArray *resolve(const GPtrArray *entries, enum need_kind kind)
{
	GPtrArray *all = g_ptr_array_new_with_free_func(g_free);
	struct links *links = links_new(true);

	for (unsigned i = 0; i < entries->len; i++) {
		g_ptr_array_add(all, g_strdup(entries->pdata[i]));
		if (kind == NEED_WRITE)
			links_resolve_entry(links, getpid(), entries->pdata[i], all);
	}
	links_free(links);
	return all;
}

static bool allow(GPtrArray *entries, enum need_kind kind, const char *need)
{
	const struct policy policy = { .allow_sockets = entries, .allow_changes = entries };

	if (kind == NEED_WRITE)
		return pattern_any_covers(entries, need);
	return (kind == NEED_SOCKET ? allowances_has_socket : allowances_has_change)(&policy, need);
}

GPtrArray *needs_unmet(const struct needs *needs, enum need_kind kind, const struct policy *policy)
{
	g_autoptr(GPtrArray) entries = resolve(needs_entries(policy, kind), kind);
	GPtrArray *unmet = g_ptr_array_new();

	for (unsigned i = 0; i < needs->texts[kind]->len; i++)
		if (!allow(entries, kind, needs->texts[kind]->pdata[i]))
			g_ptr_array_add(unmet, needs->texts[kind]->pdata[i]);
	return unmet;
}

bool needs_use(const struct needs *needs, enum need_kind kind, const char *entry)
{
	g_autoptr(GPtrArray) one = g_ptr_array_new();

	g_ptr_array_add(one, (char *)entry);

	g_autoptr(GPtrArray) entries = resolve(one, kind);
	for (unsigned i = 0; i < needs->texts[kind]->len; i++)
		if (allow(entries, kind, needs->texts[kind]->pdata[i]))
			return true;
	return false;
}
