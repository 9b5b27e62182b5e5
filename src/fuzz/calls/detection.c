#include "fuzz/calls/detection.h"

#include "prog/select/unsupported.h"

#include <errno.h>

struct detection {
	const struct catalog *catalog;
	const enum call_use *uses;
	bool *missing, *queued;
	unsigned *chances; /* by a call's index: its programs that have not found it absent */
	GQueue waiting;    /* of struct prog */
	size_t open;       /* queued, and not yet back */
};

/* The same for the variants of one system call, or of one pseudo-call. */
static unsigned call_key(const struct syscall *syscall)
{
	return syscall->pseudo ? -syscall->pseudo : syscall->number;
}

static void enqueue(struct detection *detection, const struct syscall *syscall)
{
	if (detection->queued[syscall->index])
		return;
	detection->queued[syscall->index] = true;

	g_autoptr(GPtrArray) progs = call_detection_progs(syscall);
	detection->open += detection->chances[syscall->index] = progs->len;
	for (size_t i = 0; i < progs->len; i++)
		g_queue_push_tail(&detection->waiting, g_steal_pointer(&progs->pdata[i]));
}

struct detection *detection_new(const struct catalog *catalog, const enum call_use *uses)
{
	struct detection *detection = g_new0(struct detection, 1);
	size_t count = catalog_syscall_count(catalog);
	g_autoptr(GHashTable) numbers = g_hash_table_new(NULL, NULL);

	*detection = (struct detection){ .catalog = catalog,
					 .uses = uses,
					 .missing = g_new0(bool, count),
					 .chances = g_new0(unsigned, count),
					 .queued = g_new0(bool, count) };
	/* Tries one variant of each system call, but every device and kind of socket. */
	for (size_t i = 0; i < count; i++) {
		const struct syscall *syscall = catalog_syscall(catalog, i);

		if (uses[i] != CALL_UNUSED &&
		    (g_hash_table_add(numbers, GUINT_TO_POINTER(call_key(syscall))) ||
		     (syscall->make_count &&
		      (!syscall->need_count || call_finds_generic_family(syscall)) &&
		      call_may_be_unsupported(syscall))))
			enqueue(detection, syscall);
	}
	return detection;
}

void detection_free(struct detection *detection)
{
	if (!detection)
		return;
	g_queue_clear_full(&detection->waiting, (GDestroyNotify)prog_free);
	g_free(detection->chances);
	g_free(detection->missing);
	g_free(detection->queued);
	g_free(detection);
}

struct job *detection_next(struct detection *detection)
{
	struct prog *prog = g_queue_pop_head(&detection->waiting);

	return prog ? job_new(prog, WIRE_TRACE_NONE) : NULL;
}

void detection_finish(struct detection *detection, const struct job *job)
{
	const struct syscall *syscall = prog_syscall(job->prog, 0);
	int error = call_result_error(&job->results[0]);

	detection->open--;
	/* A device that another call makes first is rightly absent here. */
	if (call_is_unsupported(syscall, error) &&
	    (!syscall->need_count || call_finds_generic_family(syscall)) &&
	    !--detection->chances[syscall->index])
		detection->missing[syscall->index] = true;
	if (error != ENOSYS)
		return;
	/* Some calls give ENOSYS for one operation only, so each variant is now tried. */
	detection->missing[syscall->index] = true;
	for (size_t i = 0; i < catalog_syscall_count(detection->catalog); i++)
		if (detection->uses[i] != CALL_UNUSED &&
		    call_key(catalog_syscall(detection->catalog, i)) == call_key(syscall))
			enqueue(detection, catalog_syscall(detection->catalog, i));
}

const bool *detection_missing(const struct detection *detection)
{
	return detection->open ? NULL : detection->missing;
}
