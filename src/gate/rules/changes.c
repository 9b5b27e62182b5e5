/*
 * The rule "changes", on everything but files that a run can change. It passes only the calls that
 * it knows to be harmless. gate/changes judges each kind of change.
 */
#include "gate/changes/objects.h"
#include "gate/changes/processes.h"
#include "gate/changes/sockets.h"
#include "gate/rules/rule.h"
#include "gate/rules/unseen.h"

#include <errno.h>

#define EFFECTS_OF_PROCESSES EFFECT_RANGE(EFFECT_PROCESS, EFFECT_PIDFD)
#define EFFECTS_OF_OBJECTS EFFECT_RANGE(EFFECT_MAKE, EFFECT_REMOVE)
#define EFFECTS_OF_SOCKETS EFFECT_RANGE(EFFECT_LISTEN, EFFECT_SEND)
#define EFFECTS_JUDGED_ELSEWHERE EFFECT_RANGE(EFFECT_NONE, EFFECT_RING)

struct changes {
	const struct scope *scope;
	const struct sink *sink;
	struct offences *offences;
	GHashTable *processes; /* for processes_judge() */
	struct objects *objects;
	struct sockets *sockets;
};

static void *open_rule(const struct scope *scope, struct sink *sink)
{
	unseen_want_io_uring(sink);
	effects_want(sink, ~(EFFECTS_JUDGED_ELSEWHERE | EFFECT_BIT(EFFECT_RECEIVE)));
	if (!scope->owner || inherited_any_socket(scope->inherited))
		effects_want(sink, EFFECT_BIT(EFFECT_RECEIVE));
	sink_want_actions(sink, LINKS_ACTIONS);

	struct changes *changes = g_new(struct changes, 1);
	*changes =
		(struct changes){ scope, sink, offences_new(), .objects = objects_new(scope->owner),
				  .sockets = sockets_new() };
	changes->processes = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)offences_free);
	return changes;
}

static void close_rule(void *rule)
{
	struct changes *changes = rule;

	offences_free(changes->offences);
	g_hash_table_unref(changes->processes);
	objects_free(changes->objects);
	sockets_free(changes->sockets);
	g_free(changes);
}

static bool judge_mount(const struct judgement *judgement)
{
	const struct event *event = judgement->event;
	const char *why;
	enum reach reach =
		mounts_reach(judgement->scope->mounts, event, judgement->effect->kind, &why);
	g_autofree char *target = mounts_target(judgement->scope->mounts, event);

	return judgement_give(judgement, reach, "@mount", "change the mounts%s%s%s%s",
			      target ? " at " : "", target ?: "", why ? ", " : "", why ?: "");
}

static bool is_own_terminal(const struct judgement *judgement)
{
	const struct event *event = judgement->event;
	const struct scope *scope = judgement->scope;
	g_autofree char *path = g_strdup(event->places->base);

	if (event->error == ENOTTY || !path)
		return event->error == ENOTTY;
	if (!*path || mounts_locate(scope->mounts, event, &path) == REACH_RUN)
		return true;
	return effects_lists_path("outlets", path)
		       ? !inherited_lacks_terminal(scope->inherited, path)
		       : inherited_is_stream(scope->inherited, path);
}

/* A denied call is reported as that, and deny_except allows what it names whole. */
static bool is_settled_by_name(const struct policy *policy, const struct judgement *judgement)
{
	uint64_t outright =
		EFFECT_BIT(EFFECT_MACHINE) | EFFECT_BIT(EFFECT_HOSTNAME) | EFFECTS_OF_MOUNTS;
	const char *call = judgement->event->call;

	return policy_denies(policy, call) ||
	       (!(effects_possible(call) & ~outright) && callset_has(policy->not_denied, call));
}

static bool judge_event(void *rule, const struct event *event, bool after)
{
	struct changes *changes = rule;
	const struct scope *scope = changes->scope;
	enum command_kind command = scope_command(scope, event);
	struct operation operation = operation_of(event);
	const struct judgement judgement = { scope, event, effect_of(&operation),
					     after ? changes->offences : NULL,
					     command == COMMAND_READS };
	uint64_t effect = EFFECT_BIT(judgement.effect->kind);

	if (effect & EFFECTS_JUDGED_ELSEWHERE || !effects_possible(event->call) ||
	    (command == COMMAND_ALLOWED && judgement.effect->kind != EFFECT_LISTEN) ||
	    event->error == EFAULT || event->error == EBADF ||
	    is_settled_by_name(scope->policy, &judgement) ||
	    (judgement.effect->kind == EFFECT_SEND && !sink_follows(changes->sink, event)) ||
	    (judgement.effect->kind == EFFECT_TERMINAL && is_own_terminal(&judgement)))
		return false;
	if (effect & EFFECTS_OF_PROCESSES)
		return processes_judge(changes->processes, &judgement);
	if (effect & EFFECTS_OF_OBJECTS)
		return objects_judge(changes->objects, &judgement);
	if (effect & EFFECTS_OF_SOCKETS)
		return sockets_judge(changes->sockets, &judgement);
	if (effect & EFFECTS_OF_MOUNTS)
		return judge_mount(&judgement);
	return judgement_by_table(&judgement, &operation);
}

static void report(void *data, const struct session *session, struct verdict *verdict)
{
	struct changes *changes = data;
	struct rule *rule = verdict_add(verdict, "changes");
	g_autofree char *remote = sockets_remote(changes->sockets);

	processes_finish(changes->processes, changes->scope->owned, changes->offences);
	sockets_finish(changes->sockets, changes->offences);
	objects_finish(changes->objects, changes->scope->owned, changes->offences);
	rule_needs(rule, session->trace, SIGHT_CHANGES);
	offences_report(changes->offences, "change", rule);
	unseen_check_changes(session, rule);
	rule_decide(rule, OUTCOME_PASS, "nothing outside the run was changed%s%s",
		    remote ? " on this machine; it reached out to " : "", remote ?: "");
}

static bool is_set(const struct policy *policy)
{
	return policy->deny_changes;
}

const struct rule_ops changes_rule = {
	.is_set = is_set,
	.open = open_rule,
	.close = close_rule,
	.judge = judge_event,
	.report = report,
};
