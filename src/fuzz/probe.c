#include "fuzz/probe.h"

#include <string.h>

struct probe {
	const struct catalog *catalog;
	const enum call_use *uses;
	bool *missing, *queued;
	GQueue waiting; /* of struct syscall */
	size_t open;    /* queued, and not yet back */
};

static bool names_one_path(const struct syscall *syscall)
{
	for (size_t i = 0; i < syscall->arg_count; i++) {
		const struct type *type = syscall->args[i].type;
		const struct type *to = type->kind == TYPE_PTR ? type->ptr.to : NULL;

		if (to && to->kind == TYPE_BUFFER && to->buffer.count == 1 &&
		    to->buffer.values[0].size && to->buffer.values[0].data[0] == '/')
			return true;
	}
	return false;
}

static bool has_constant(const struct syscall *syscall, size_t index)
{
	return index < syscall->arg_count && syscall->args[index].type->kind == TYPE_CONST;
}

static bool names_one_family(const struct syscall *syscall)
{
	return has_constant(syscall, 0);
}

static bool names_one_protocol(const struct syscall *syscall)
{
	return has_constant(syscall, 0) && has_constant(syscall, 2);
}

/* An error shows that a variant is missing only if no other arguments could have avoided it. */
static const struct absence {
	int error;
	bool (*applies)(const struct syscall *syscall);
} absences[] = {
	{ ENOENT, names_one_path },         { ENODEV, names_one_path },
	{ ENXIO, names_one_path },          { EAFNOSUPPORT, names_one_family },
	{ EPFNOSUPPORT, names_one_family }, { EPROTONOSUPPORT, names_one_protocol },
};

static void enqueue(struct probe *probe, const struct syscall *syscall)
{
	if (probe->queued[syscall->index])
		return;
	probe->queued[syscall->index] = true;
	probe->open++;
	g_queue_push_tail(&probe->waiting, (void *)syscall);
}

struct probe *probe_new(const struct catalog *catalog, const enum call_use *uses)
{
	struct probe *probe = g_new0(struct probe, 1);
	size_t count = catalog_syscall_count(catalog);
	g_autoptr(GHashTable) numbers = g_hash_table_new(NULL, NULL);

	*probe = (struct probe){ .catalog = catalog,
				 .uses = uses,
				 .missing = g_new0(bool, count),
				 .queued = g_new0(bool, count) };
	/* One variant speaks for a system call, but each device and socket kind for itself. */
	for (size_t i = 0; i < count; i++) {
		const struct syscall *syscall = catalog_syscall(catalog, i);

		if (uses[i] != CALL_UNUSED &&
		    (g_hash_table_add(numbers, GUINT_TO_POINTER(syscall->number)) ||
		     (syscall->make_count && !syscall->need_count &&
		      (names_one_path(syscall) || names_one_family(syscall)))))
			enqueue(probe, syscall);
	}
	return probe;
}

void probe_free(struct probe *probe)
{
	if (!probe)
		return;
	g_queue_clear(&probe->waiting);
	g_free(probe->missing);
	g_free(probe->queued);
	g_free(probe);
}

struct job *probe_next(struct probe *probe)
{
	const struct syscall *syscall = g_queue_pop_head(&probe->waiting);

	return syscall ? job_new(prog_new_plain(syscall), WIRE_TRACE_NONE) : NULL;
}

void probe_finish(struct probe *probe, const struct job *job)
{
	const struct syscall *syscall = prog_syscall(job->prog, 0);
	int error = call_result_error(&job->results[0]);

	probe->open--;
	for (size_t i = 0; i < G_N_ELEMENTS(absences); i++)
		if (error == absences[i].error && absences[i].applies(syscall))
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
