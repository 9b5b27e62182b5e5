#include "gate/gate.h"

#include "arch/arch.h"
#include "gate/changes/changes.h"
#include "gate/changes/writes.h"
#include "gate/probes/state.h"
#include "gate/rules/arguments.h"
#include "gate/rules/commands.h"
#include "gate/rules/paths.h"
#include "gate/rules/rules.h"
#include "gate/rules/run.h"
#include "trace/proc.h"

#include <unistd.h>

/* In the order of the verdict. */
static const struct event_rule_ops *const event_rules[] = {
	&arguments_rule, &paths_rule, &commands_rule, &writes_rule, &changes_rule,
};

struct judges {
	struct event_scope scope;
	void *rules[G_N_ELEMENTS(event_rules)]; /* NULL for those that the policy lacks */
	bool escalated;
};
typedef struct judges Judges;

static void judges_clear(struct judges *judges)
{
	for (size_t i = 0; i < G_N_ELEMENTS(event_rules); i++)
		if (judges->rules[i])
			event_rules[i]->close(judges->rules[i]);
	g_clear_pointer(&judges->scope.standings, g_hash_table_unref);
	inherited_free(judges->scope.inherited);
	mounts_free(judges->scope.mounts);
	owned_free(judges->scope.owned);
	links_free(judges->scope.links);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Judges, judges_clear)

static bool judge_event(struct judges *judges, const struct event *event, bool after)
{
	bool forbidden = false;

	for (size_t i = 0; i < G_N_ELEMENTS(event_rules); i++)
		forbidden |=
			judges->rules[i] && event_rules[i]->judge(judges->rules[i], event, after);
	return forbidden;
}

static void notice(void *data, const struct event *event)
{
	struct judges *judges = data;
	const struct event_scope *scope = &judges->scope;

	if (scope->owned) {
		owned_learn(scope->owned, event);
		mounts_follow_caller(scope->mounts, event);
		commands_follow(scope, event);
	}
	judge_event(judges, event, true);
	if (scope->mounts)
		mounts_learn(scope->mounts, event);
	links_learn(scope->links, event);
	if (event->shape->action == ACTION_EXEC && event->reached && geteuid())
		judges->escalated |= proc_program_is_privileged(event->reached);
}

static bool refuses(void *data, const char *call, const struct event *event)
{
	struct judges *judges = data;
	const struct policy *policy = judges->scope.policy;

	return (call && (policy_omits(policy, call) || policy_denies(policy, call))) ||
	       (event && judge_event(judges, event, false));
}

static void prepare_sink(struct judges *judges, struct sink *sink)
{
	struct event_scope *scope = &judges->scope;
	const struct policy *policy = scope->policy;

	*sink = (struct sink){ .notice = notice,
			       .refuses = policy->block ? refuses : NULL,
			       .data = judges };
	for (unsigned slot = 0; slot < SLOT_COUNT; slot++)
		sink->wants[slot] = rules_want(policy, abi_name(slot));
	if (policy->unchanged_nftables)
		sink_want_actions(sink, 1U << ACTION_EXEC);
	if (policy->deny_writes || policy->deny_changes || policy->paths[LIST_DENY]->len) {
		scope->owned = owned_new(scope->owner, sink);
		scope->mounts = mounts_new(scope->owner, scope->links, scope->owned, sink);
		scope->standings = g_hash_table_new(NULL, NULL);
		scope->inherited = inherited_new(scope->owner, sink);
	}
	for (size_t i = 0; i < G_N_ELEMENTS(event_rules); i++)
		judges->rules[i] = event_rules[i]->open(scope, sink);
}

struct verdict *gate_run(const struct policy *policy, const struct subject *subject,
			 struct session **session, GError **err)
{
	int owner = subject->logs ? 0 : subject->attach ? (int)subject->attach : getpid();
	g_auto(Judges) judges = {
		.scope = { .policy = policy, .links = links_new(owner), .owner = owner }
	};
	g_autoptr(State) state = state_read(policy, owner);
	struct sink sink;

	prepare_sink(&judges, &sink);
	sink.witness = subject->witness;
	if (!(*session = session_run(policy, subject, &sink, err)))
		return NULL;

	struct verdict *verdict = verdict_new((*session)->trace);
	verdict->only_counts = !policy_has_rules(policy);
	rules_judge_run(policy, subject, *session, verdict);
	rules_judge_calls(policy, *session, verdict);
	for (size_t i = 0; i < G_N_ELEMENTS(event_rules); i++)
		if (judges.rules[i])
			event_rules[i]->report(judges.rules[i], *session, verdict);
	state_judge(state, judges.escalated, verdict);
	for (unsigned i = 0; i < policy->sources->len; i++)
		source_judge(policy->sources->pdata[i], verdict);
	return verdict;
}
