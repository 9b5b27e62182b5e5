#include "gate/record/revision.h"

#include "base/order.h"
#include "gate/record/fit.h"
#include "gate/record/names.h"

#include <inttypes.h>

#define RETRIES 4
#define INCIDENTAL_REMARK "not seen, but a later run may need it"

static bool serves(const struct session *session)
{
	return session->idle.counts;
}

/* A table of strace's leaves out the call that ends a process, and a signal may come before it. */
static bool ends(const struct session *session)
{
	return session->trace->launched || trace_gap(session->trace, SIGHT_ARGUMENTS);
}

/* Whether it made any of @calls once it had started, and before it was stopped. */
static bool serves_with(const struct session *session, const char *calls)
{
	bool made = serves(session) && callset_sum_entry(calls, session->idle.counts).made;

	for (unsigned i = 0; serves(session) && i < session->rounds->len; i++)
		made |= callset_sum_entry(calls, session_round(session, i)->counts).made > 0;
	return made;
}

static bool stores(const struct session *session)
{
	return serves_with(session, "fsync+fdatasync");
}

/* One that touches files only to answer a request has shown what it does with them. */
static bool rotates(const struct session *session)
{
	return stores(session) &&
	       (session->long_sleep_us || callset_sum_entry("@open", session->idle.counts).made);
}

/* Calls that come at moments which no recording is sure to have. Each stands for its family. */
static const struct incidental {
	const char *call;
	bool (*applies)(const struct session *session);
} incidentals[] = {
	{ "exit_group", ends },
	/* Memory grows, threads meet, and statistics are taken. */
	{ "futex", serves },
	{ "getrusage", serves },
	{ "mmap", serves },
	{ "sched_yield", serves },
	/* A server that keeps files safe on disk also checkpoints and compacts them. */
	{ "fadvise64", stores },
	{ "fallocate", stores },
	{ "fdatasync", stores },
	{ "fsync", stores },
	{ "ftruncate", stores },
	{ "getdents64", stores },
	{ "nanosleep", stores },
	{ "stat", stores },
	{ "sync_file_range", stores },
	/* If it does so in the background, it may also replace them. */
	{ "rename", rotates },
	{ "unlink", rotates },
	{ 0 },
};

GTree *revision_items_new(void)
{
	return g_tree_new_full(order_keys, NULL, g_free, g_free);
}

char *revision_quote(const char *text)
{
	bool plain = g_regex_match_simple("^(?:[\\w./]|~/)[\\w./-]*$", text, G_REGEX_RAW, 0);

	return plain ? g_strdup(text) : node_quote(text);
}

bool revision_lists_calls(const struct policy *policy)
{
	return policy->allowed || !(policy->deny_writes || policy->deny_changes);
}

bool revision_is_incidental(const struct session *session, const char *call)
{
	const char *family = callset_family_of(call);

	for (const struct incidental *each = incidentals; each->call; each++)
		if (g_str_equal(each->call, call) ||
		    (family && !g_strcmp0(family, callset_family_of(each->call))))
			return each->applies(session);
	return false;
}

static char *entry_of(const char *call)
{
	const char *family = callset_family_of(call);

	return family ? g_strdup_printf("\"@%s\"", family) : g_strdup(call);
}

static void add_calls(const struct policy *policy, const struct session *session, GTree *entries)
{
	g_autoptr(GPtrArray) all = counts_sorted(session->trace->counts);

	for (unsigned i = 0; i < all->len; i++) {
		const char *call = ((const struct count *)all->pdata[i])->call;

		if (counts_is_kernels_own(call) || callset_has(policy->allowed, call))
			continue;

		char *entry = entry_of(call);
		const char *others = g_tree_lookup(entries, entry);
		g_tree_insert(entries, entry,
			      others ? g_strconcat(others, ", ", call, NULL)
				     : g_strdup(*entry == '"' ? call : ""));
	}
	for (const struct incidental *each = incidentals; each->call; each++) {
		g_autofree char *entry = entry_of(each->call);

		if (each->applies(session) && (!policy->allowed || each->applies == ends) &&
		    !callset_has(policy->allowed, each->call) &&
		    !policy_denies(policy, each->call) && !g_tree_lookup(entries, entry))
			g_tree_insert(entries, g_steal_pointer(&entry),
				      g_strdup(INCIDENTAL_REMARK));
	}
}

static void add_allowances(const struct policy *policy, const struct recording *recording,
			   enum need_kind kind, GTree *items)
{
	g_autoptr(GPtrArray) unmet = needs_unmet(recording->needs, kind, policy);
	g_autoptr(GPtrArray) again =
		recording->again ? needs_unmet(recording->again, kind, policy) : NULL;
	g_autoptr(GPtrArray) texts = kind == NEED_WRITE
					     ? names_generalise(unmet, again, recording->path)
					     : g_ptr_array_ref(unmet);

	for (unsigned i = 0; i < texts->len; i++) {
		const char *text = texts->pdata[i];
		g_autofree char *near = kind == NEED_SOCKET && *text == '/'
						? names_relate(text, recording->path)
						: g_strdup(text);

		g_tree_insert(items, revision_quote(near), g_strdup(""));
	}
}

static bool has_budget_within(const struct policy *policy, const struct budget *family,
			      const struct round *round)
{
	for (unsigned i = 0; i < policy->budgets->len; i++) {
		const struct budget *budget = policy->budgets->pdata[i];
		g_autoptr(GPtrArray) names = callset_names(budget->set);
		bool within = !callset_has(budget->set, NULL) && budget_spent(budget, round);

		for (unsigned k = 0; k < names->len; k++)
			within &= callset_has(family->set, names->pdata[k]);
		if (within)
			return true;
	}
	return false;
}

static const char *find_obstacle(const struct session *session, const struct budget *budget)
{
	if (session->rounds->len == 1)
		return "the load could not be repeated, which takes --load or a load command";
	if (budget_is_by_connection(budget) && session->shared_accepts)
		return "several processes race for each connection";
	return fit_is_dependable(session, budget) ? NULL : "a load may see none of these calls";
}

static void add_budget(const struct policy *policy, const struct session *session,
		       const char *family, bool by_connection, struct revision *revision)
{
	const struct round *first = session_round(session, 0);
	g_autoptr(Budget) budget = fit_new(session, family, by_connection);
	g_autofree char *text = budget_text(budget);
	const char *obstacle = find_obstacle(session, budget);

	if (has_budget_within(policy, budget, first) || (by_connection && !first->connections))
		return;
	if (!obstacle)
		g_ptr_array_add(revision->budgets, g_steal_pointer(&budget));
	else if (budget_spent(budget, first))
		g_ptr_array_add(revision->notes,
				g_strdup_printf("%s has no budget: %s. It came to %s.", family,
						obstacle, text));
	else
		g_ptr_array_add(
			revision->notes,
			g_strdup_printf("%s has no budget: the load made no such call.", family));
}

/* Returns whether it takes a retry to keep the budget. */
static bool raise_budget(const struct session *session, const struct budget *budget,
			 struct revision *revision)
{
	struct budget *raised = fit_is_exceeded(session, budget) ? budget_copy(budget) : NULL;
	bool retried = false;

	if (raised)
		fit_raise(session, raised);
	g_ptr_array_add(revision->raised, raised);
	for (unsigned i = 0; i < session->rounds->len; i++)
		retried |= budget_is_exceeded(raised ?: budget, session_round(session, i));
	return retried || budget_is_exceeded(raised ?: budget, &session->warm_up);
}

static void set_load(struct revision *revision, const char *key, char *value)
{
	g_tree_insert(revision->load, g_strdup(key), value);
}

/* The gate lengthens an HTTP load by itself. */
static void ask_for_requests(const struct session *session, const struct budget *budget,
			     struct revision *revision)
{
	uint64_t least = budget_least_requests(budget, session_round(session, 0));

	if (!session->http_load && least > session_round(session, 0)->served)
		g_ptr_array_add(revision->notes,
				g_strdup_printf("Periodic calls could hide a rise in %s; a load of "
						"%" PRIu64 " requests would show it.",
						budget->calls, least));
}

/*
 * A retry would hide a rise in a server's first requests. So there is none if the server kept
 * @budget from its very start, and has no threads or timers that could upset the count.
 */
static bool may_need_retry(const struct session *session, const struct budget *budget)
{
	return !session->trace->launched || budget_is_exceeded(budget, &session->warm_up) ||
	       !fit_is_steady(session, budget) ||
	       (serves(session) && budget_spent(budget, &session->idle)) ||
	       serves_with(session, "@futex");
}

static void revise_budgets(const struct policy *policy, const struct session *session,
			   struct revision *revision)
{
	bool retried = false;

	for (unsigned i = 0; i < policy->budgets->len; i++)
		retried |= raise_budget(session, policy->budgets->pdata[i], revision);
	if (!session_round(session, 0)->served)
		return;
	add_budget(policy, session, "@open", false, revision);
	add_budget(policy, session, "@accept", true, revision);
	revision->needs_retries = retried && !policy->load.retries;
	for (unsigned i = 0; i < revision->budgets->len; i++) {
		ask_for_requests(session, revision->budgets->pdata[i], revision);
		retried |= may_need_retry(session, revision->budgets->pdata[i]);
	}
	if (retried && !policy->load.retries)
		set_load(revision, "retries", g_strdup(G_STRINGIFY(RETRIES)));
}

/* The options that made this run a good one must hold for later ones. */
static void keep_options(const struct load_plan *stored, const struct load_plan *asked,
			 struct revision *revision)
{
	if (asked->unserved > stored->unserved)
		set_load(revision, "min_served",
			 plan_share_text(PLAN_WHOLE_SHARE - asked->unserved));
	if (asked->retries > stored->retries)
		set_load(revision, "retries", g_strdup_printf("%" PRId64, asked->retries));
}

struct revision *revision_new(const struct policy *policy, const struct recording *recording)
{
	const struct session *session = recording->session;
	struct revision *revision = g_new(struct revision, 1);

	*revision = (struct revision){
		.calls = revision_items_new(),
		.budgets = g_ptr_array_new_with_free_func((GDestroyNotify)budget_free),
		.raised = g_ptr_array_new_with_free_func((GDestroyNotify)budget_free),
		.load = revision_items_new(),
		.notes = g_ptr_array_new_with_free_func(g_free),
	};
	if (revision_lists_calls(policy))
		add_calls(policy, session, revision->calls);
	for (int kind = 0; kind < NEED_KINDS; kind++)
		add_allowances(policy, recording, kind,
			       revision->allowances[kind] = revision_items_new());
	revise_budgets(policy, session, revision);
	keep_options(&policy->load, &recording->session->policy->load, revision);
	if (g_tree_nnodes(revision->allowances[NEED_CHANGE]))
		g_ptr_array_add(revision->notes,
				g_strdup("The run changed more than files. Check that "
					 "allow_changes has only what a dry run should do."));
	if (session->long_sleep_us) {
		int64_t minutes = session->long_sleep_us / G_TIME_SPAN_MINUTE + 1;

		g_ptr_array_add(revision->notes,
				g_strdup_printf("A thread slept for longer than it was watched. To "
						"record what it does then, add --watch %" PRId64
						"m.",
						minutes));
	}
	return revision;
}

void revision_free(struct revision *revision)
{
	g_tree_unref(revision->calls);
	for (int kind = 0; kind < NEED_KINDS; kind++)
		g_tree_unref(revision->allowances[kind]);
	g_ptr_array_unref(revision->budgets);
	g_ptr_array_unref(revision->raised);
	g_tree_unref(revision->load);
	g_ptr_array_unref(revision->notes);
	g_free(revision);
}

bool revision_is_needed(const struct revision *revision)
{
	bool needed = revision->needs_retries;

	for (GTreeNode *node = g_tree_node_first(revision->calls); node;
	     node = g_tree_node_next(node))
		needed |= !g_str_equal(g_tree_node_value(node), INCIDENTAL_REMARK);
	for (int kind = 0; kind < NEED_KINDS; kind++)
		needed |= g_tree_nnodes(revision->allowances[kind]) > 0;
	for (unsigned i = 0; i < revision->raised->len; i++)
		needed |= revision->raised->pdata[i] != NULL;
	return needed;
}
