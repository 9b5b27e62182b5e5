#include "fuzz/probe.h"

#include "prog/select/unsupported.h"

#include <errno.h>

struct probe {
	const struct catalog *catalog;
	const enum call_use *uses;
	bool *missing, *queued;
	unsigned *chances; /* by a call's index: its programs that have not found it absent */
	GQueue waiting;    /* of struct prog */
	size_t open;       /* queued, and not yet back */
};

static void enqueue(struct probe *probe, const struct syscall *syscall)
{
	if (probe->queued[syscall->index])
		return;
	probe->queued[syscall->index] = true;

	g_autoptr(GPtrArray) progs = call_detection_progs(syscall);
	probe->open += probe->chances[syscall->index] = progs->len;
	for (size_t i = 0; i < progs->len; i++)
		g_queue_push_tail(&probe->waiting, g_steal_pointer(&progs->pdata[i]));
}

struct probe *probe_new(const struct catalog *catalog, const enum call_use *uses)
{
	struct probe *probe = g_new0(struct probe, 1);
	size_t count = catalog_syscall_count(catalog);
	g_autoptr(GHashTable) numbers = g_hash_table_new(NULL, NULL);

	*probe = (struct probe){ .catalog = catalog,
				 .uses = uses,
				 .missing = g_new0(bool, count),
				 .chances = g_new0(unsigned, count),
				 .queued = g_new0(bool, count) };
	/* One variant speaks for a system call, but each device and socket kind for itself. */
	for (size_t i = 0; i < count; i++) {
		const struct syscall *syscall = catalog_syscall(catalog, i);

		if (uses[i] != CALL_UNUSED &&
		    (g_hash_table_add(numbers, GUINT_TO_POINTER(syscall->number)) ||
		     (syscall->make_count && !syscall->need_count &&
		      call_may_be_unsupported(syscall))))
			enqueue(probe, syscall);
	}
	return probe;
}

void probe_free(struct probe *probe)
{
	if (!probe)
		return;
	g_queue_clear_full(&probe->waiting, (GDestroyNotify)prog_free);
	g_free(probe->chances);
	g_free(probe->missing);
	g_free(probe->queued);
	g_free(probe);
}

struct job *probe_next(struct probe *probe)
{
	struct prog *prog = g_queue_pop_head(&probe->waiting);

	return prog ? job_new(prog, WIRE_TRACE_NONE) : NULL;
}

void probe_finish(struct probe *probe, const struct job *job)
{
	const struct syscall *syscall = prog_syscall(job->prog, 0);
	int error = call_result_error(&job->results[0]);

	probe->open--;
	if (call_is_unsupported(syscall, error) && !--probe->chances[syscall->index])
		probe->missing[syscall->index] = true;
	if (error != ENOSYS)
		return;
	/* Some calls say this of one operation only, so every variant must say it for itself. */
	probe->missing[syscall->index] = true;
	for (size_t i = 0; i < catalog_syscall_count(probe->catalog); i++)
		if (probe->uses[i] != CALL_UNUSED &&
		    catalog_syscall(probe->catalog, i)->number == syscall->number)
			enqueue(probe, catalog_syscall(probe->catalog, i));
}

const bool *probe_missing(const struct probe *probe)
{
	return probe->open ? NULL : probe->missing;
}
