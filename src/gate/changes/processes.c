#include "gate/changes/processes.h"

#include <errno.h>
#include <unistd.h>

/* A new thread may act on itself before the call that made it has returned. */
static bool is_caller(const struct judgement *judgement, uint64_t id)
{
	int caller = judgement->event->process.pid;
	g_autofree char *thread = g_strdup_printf("/proc/%d/task/%" G_GUINT64_FORMAT, caller, id);

	return id == (uint64_t)caller || (!judgement->offences && !access(thread, F_OK));
}

static bool judge_task(GHashTable *pending, const struct judgement *judgement, const char *noun,
		       uint64_t id)
{
	const char *call = judgement->event->call;

	if (owned_task(judgement->scope->owned, id) || is_caller(judgement, id))
		return false;

	g_autofree char *what =
		g_strdup_printf("act on %s %d, which the run did not start", noun, (int)id);
	struct offence *offence = judgement_offence(judgement, call, what);
	if (!offence)
		return !allowances_has_change(judgement->scope->policy, call);
	if (!g_hash_table_contains(pending, GSIZE_TO_POINTER(id)))
		g_hash_table_insert(pending, GSIZE_TO_POINTER(id), offences_new());
	offences_take_at(g_hash_table_lookup(pending, GSIZE_TO_POINTER(id)), offence,
			 judgement->event);
	return true;
}

static bool judge_pidfd(GHashTable *pending, const struct judgement *judgement)
{
	const struct event *event = judgement->event;
	/* A process's folder in /proc serves as one too. */
	int pid = event->descriptor.pid ?: links_process_of(event->places->base ?: "");

	if (pid > 0)
		return judge_task(pending, judgement, "process", pid);
	/* A process that has ended has no id left. */
	return event->error != ESRCH &&
	       judgement_give(judgement, REACH_UNKNOWN, event->call,
			      "act on a process that is known only by a descriptor");
}

bool processes_judge(GHashTable *pending, const struct judgement *judgement)
{
	const struct event *event = judgement->event;
	const struct owned *owned = judgement->scope->owned;
	enum effect_kind kind = judgement->effect->kind;

	if (kind == EFFECT_PIDFD)
		return judge_pidfd(pending, judgement);
	if (event->unread & 1U << (judgement->effect->target - 1))
		return judgement_give(judgement, REACH_UNKNOWN, event->call,
				      "act on a process whose id the log does not show");

	int target = event->arguments[judgement->effect->target - 1];
	bool is_group = kind == EFFECT_GROUP || (kind == EFFECT_PROCESSES && target <= 0);
	/* The caller's group is the gate's too, unless the run has begun one of its own. */
	if (!target && is_group && !event->group)
		return judgement_give(judgement, REACH_MACHINE, event->call,
				      "act on the process group that the run was started in");
	if ((!target && !is_group) || owned_namespace(owned, event, NAMESPACE_PID))
		return false;
	if (target == -1)
		return judgement_give(judgement, REACH_MACHINE, event->call,
				      "act on every process");
	return judge_task(pending, judgement, is_group ? "process group" : "process",
			  owned_task_id(owned, event, target < 0 ? (int)-(unsigned)target : target ?: event->group));
}

void processes_finish(GHashTable *pending, const struct owned *owned, struct offences *offences)
{
	GHashTableIter each;
	void *id, *kept;

	for (g_hash_table_iter_init(&each, pending); g_hash_table_iter_next(&each, &id, &kept);)
		if (!owned_task(owned, GPOINTER_TO_SIZE(id)))
			offences_move(offences, kept);
}
