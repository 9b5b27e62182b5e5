#include "gate/gate.h"

#include "abi/calls.h"
#include "gate/changes/writes.h"
#include "gate/probes/state.h"
#include "gate/rules/commands.h"
#include "gate/rules/rules.h"
#include "gate/rules/run.h"
#include "trace/proc.h"

#include <unistd.h>

/* The rules that are settled by events, as those come. */
struct referee {
	const struct policy *policy;
	struct links *links;
	struct writes *writes; /* NULL if they are not judged */
	struct offences *commands, *changes;
	bool escalated;
};
typedef struct referee Referee;

static void referee_clear(struct referee *referee)
{
	writes_free(referee->writes);
	links_free(referee->links);
	offences_free(referee->commands);
	offences_free(referee->changes);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Referee, referee_clear)

/* Before the call, @after is false and nothing is remembered. */
static bool judge_event(struct referee *referee, const struct event *event, bool after)
{
	if (event->shape->action == ACTION_EXEC)
		return policy_judges_execs(referee->policy) &&
		       commands_judge(referee->policy, referee->links, event,
				      after ? referee->commands : NULL);
	return referee->writes &&
	       writes_judge(referee->writes, event, after ? referee->changes : NULL);
}

static void notice(void *data, const struct event *event)
{
	struct referee *referee = data;

	judge_event(referee, event, true);
	links_learn(referee->links, event);
	if (event->shape->action == ACTION_EXEC && event->reached && geteuid())
		referee->escalated |= proc_program_is_privileged(event->reached);
}

static bool refuses(void *data, const char *call, const struct event *event)
{
	struct referee *referee = data;

	return (call &&
		(policy_omits(referee->policy, call) || policy_denies(referee->policy, call))) ||
	       (event && judge_event(referee, event, false));
}

static void prepare_sink(struct referee *referee, struct sink *sink)
{
	const struct policy *policy = referee->policy;

	*sink = (struct sink){ .notice = notice,
			       .refuses = policy->block ? refuses : NULL,
			       .data = referee };
	if (policy_judges_execs(policy))
		sink->actions |= 1U << ACTION_EXEC | LINKS_ACTIONS;
	if (policy->unchanged_nftables)
		sink->actions |= 1U << ACTION_EXEC;
	if (policy->deny_writes)
		sink->actions |= ACTIONS_THAT_CHANGE;
	for (unsigned slot = 0; slot < SLOT_COUNT; slot++)
		sink->uncounted[slot] = !rules_count(policy, abi_name(slot));
}

static void judge_events(const struct referee *referee, const struct session *session,
			 struct verdict *verdict)
{
	if (policy_judges_execs(referee->policy)) {
		struct rule *rule = verdict_add(verdict, "exec");

		rule_needs(rule, session->trace, SIGHT_EXECS);
		offences_report(referee->commands, "command", rule);
		rule_decide(rule, OUTCOME_PASS, "no forbidden command");
	}
	if (referee->writes) {
		struct rule *rule = verdict_add(verdict, "writes");

		rule_needs(rule, session->trace, SIGHT_CHANGES);
		offences_report(referee->changes, "write", rule);
		rules_mind_io_uring(session, rule);
		rules_mind_unknown_calls(session, rule);
		rule_decide(rule, OUTCOME_PASS, "no forbidden write");
	}
}

struct verdict *gate_run(const struct policy *policy, const struct subject *subject,
			 struct session **session, GError **err)
{
	int owner = subject->logs ? 0 : subject->attach ? (int)subject->attach : getpid();
	g_auto(Referee) referee = { policy,         links_new(owner), NULL,
				    offences_new(), offences_new(),   false };
	g_autoptr(State) state = state_read(policy, owner);
	struct sink sink;

	if (policy->deny_writes)
		referee.writes = writes_new(policy, referee.links, owner);
	prepare_sink(&referee, &sink);
	sink.witness = subject->witness;
	if (!(*session = session_run(policy, subject, &sink, err)))
		return NULL;

	struct verdict *verdict = verdict_new((*session)->trace);
	verdict->only_counts = !policy_has_rules(policy);
	rules_judge_run(policy, subject, *session, verdict);
	rules_judge_calls(policy, *session, verdict);
	judge_events(&referee, *session, verdict);
	state_judge(state, referee.escalated, verdict);
	for (unsigned i = 0; i < policy->sources->len; i++)
		source_judge(policy->sources->pdata[i], verdict);
	return verdict;
}
