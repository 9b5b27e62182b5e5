/*
 * A task comes by a namespace only by inheriting it, making it or calling setns(). So those that
 * the run began in or entered are foreign, and every other that it is seen in is its own.
 */
#include "gate/scope/owned.h"

#include "arch/arch.h"
#include "trace/process/proc.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct owned {
	GHashTable *tasks, *parents;
	GHashTable *foreign, *made; /* namespaces */
	uint32_t gate_pids; /* the gate's own pid namespace, or that which a log begins in */
	bool begun;
};

static void *namespace_key(enum namespace_kind kind, uint32_t number)
{
	return GSIZE_TO_POINTER((uint64_t)MIN(kind, NAMESPACE_PID) << 32 | number);
}

static uint64_t task_id(const struct owned *owned, uint32_t pids, int id)
{
	return (uint64_t)(pids == owned->gate_pids ? 0 : pids) << 32 | (uint32_t)id;
}

static void add_namespaces_of(struct owned *owned, int tid)
{
	for (int kind = 0; kind < NAMESPACE_COUNT; kind++)
		g_hash_table_add(owned->foreign, namespace_key(kind, proc_namespace(tid, kind)));
}

static void add_attached(struct owned *owned, int pid)
{
	g_autofree char *folder = g_strdup_printf("/proc/%d/task", pid);
	g_autoptr(GArray) threads = proc_ids(folder);

	for (unsigned i = 0; i < threads->len; i++) {
		int tid = g_array_index(threads, int, i);
		g_autofree char *ids = proc_status(tid, "NSpid");
		const char *innermost = ids ? strrchr(ids, '\t') : NULL;

		add_namespaces_of(owned, tid);
		g_hash_table_add(owned->tasks, GSIZE_TO_POINTER(tid));
		if (innermost)
			g_hash_table_add(
				owned->tasks,
				GSIZE_TO_POINTER(task_id(owned, proc_namespace(tid, NAMESPACE_PID),
							 strtol(innermost, NULL, 10))));
	}
}

struct owned *owned_new(int owner, struct sink *sink)
{
	struct owned *owned = g_new(struct owned, 1);

	*owned = (struct owned){
		.tasks = g_hash_table_new(NULL, NULL),
		.parents = g_hash_table_new(NULL, NULL),
		.foreign = g_hash_table_new(NULL, NULL),
		.made = g_hash_table_new(NULL, NULL),
		.gate_pids = owner ? proc_namespace(PROC_SELF, NAMESPACE_PID) : 0,
	};
	if (owner)
		add_namespaces_of(owned, PROC_SELF);

	g_autoptr(GArray) family = owner && owner != getpid() ? proc_family(owner) : NULL;
	for (unsigned i = 0; family && i < family->len; i++)
		add_attached(owned, g_array_index(family, int, i));
	for (unsigned slot = 0; slot < SLOT_COUNT; slot++)
		if (shape_find(abi_name(slot))->forks)
			sink->wants[slot] |= WANT_EVENT;
	sink_want(sink, "setns", WANT_EVENT);
	sink_want(sink, "unshare", WANT_EVENT);
	sink_want_actions(sink, 1U << ACTION_EXEC);
	return owned;
}

void owned_free(struct owned *owned)
{
	g_hash_table_unref(owned->tasks);
	g_hash_table_unref(owned->parents);
	g_hash_table_unref(owned->foreign);
	g_hash_table_unref(owned->made);
	g_free(owned);
}

bool owned_is_fork(const struct event *event)
{
	return !event->error && event->result > 0 && event->shape->forks;
}

void owned_learn(struct owned *owned, const struct event *event)
{
	bool entered = !owned->begun || g_str_equal(event->call, "setns");

	owned->gate_pids = owned->gate_pids ?: event->namespaces[NAMESPACE_PID];
	owned->begun = true;
	for (int kind = 0; kind < NAMESPACE_COUNT; kind++) {
		void *key = namespace_key(kind, event->namespaces[kind]);

		if (event->namespaces[kind] && !g_hash_table_contains(owned->foreign, key) &&
		    !g_hash_table_contains(owned->made, key))
			g_hash_table_add(entered ? owned->foreign : owned->made, key);
	}
	if (event->process.pid)
		g_hash_table_add(owned->tasks, GSIZE_TO_POINTER(event->process.pid));
	if (!owned_is_fork(event))
		return;

	void *child = GSIZE_TO_POINTER(owned_task_id(owned, event, event->result));
	g_hash_table_add(owned->tasks, child);
	g_hash_table_insert(owned->parents, child, GINT_TO_POINTER(event->process.pid));
}

bool owned_namespace(const struct owned *owned, const struct event *event, enum namespace_kind kind)
{
	return owned->begun && event->namespaces[kind] &&
	       !g_hash_table_contains(owned->foreign, namespace_key(kind, event->namespaces[kind]));
}

bool owned_network(const struct owned *owned, const struct event *event)
{
	uint32_t network = event->descriptor.network;

	if (network && network != event->namespaces[NAMESPACE_NET])
		return g_hash_table_contains(owned->made, namespace_key(NAMESPACE_NET, network));
	return owned_namespace(owned, event, NAMESPACE_NET);
}

uint64_t owned_task_id(const struct owned *owned, const struct event *event, int id)
{
	return task_id(owned, event->namespaces[NAMESPACE_PID], id);
}

bool owned_descends(const struct owned *owned, int pid, GHashTable *ancestors)
{
	void *task = GINT_TO_POINTER(pid);

	/* An id that was used twice can close a circle. */
	for (unsigned left = g_hash_table_size(owned->parents);
	     !g_hash_table_contains(ancestors, task); left--)
		if (!left || !(task = g_hash_table_lookup(owned->parents, task)))
			return false;
	return true;
}

bool owned_task(const struct owned *owned, uint64_t id)
{
	return g_hash_table_contains(owned->tasks, GSIZE_TO_POINTER(id));
}
