#include "trace/reader/caller.h"

#include "trace/process/proc.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

const struct process *caller_process(struct caller *caller)
{
	if (caller->process.pid)
		return &caller->process;

	g_autofree char *status = proc_text(caller->tid, "status");
	g_autofree char *name = proc_field(status, "Name"), *ids = proc_field(status, "NStgid");
	g_autofree char *pid = proc_field(status, "Tgid");

	caller->process.pid = pid ? strtol(pid, NULL, 10) : 0;
	caller->is_nested = ids && strchr(ids, '\t');
	g_strlcpy(caller->process.name, name ? name : "", sizeof(caller->process.name));
	return &caller->process;
}

uint32_t caller_namespace(struct caller *caller, enum namespace_kind kind)
{
	if (!caller->namespaces[kind])
		caller->namespaces[kind] = proc_namespace(caller->tid, kind);
	return caller->namespaces[kind];
}

/* Another process may change it at any time, so it is not kept. */
static int read_group(struct caller *caller)
{
	caller_process(caller);
	if (!caller->is_nested)
		return getpgid(caller->tid);

	g_autofree char *ids = proc_status(caller->tid, "NSpgid");
	const char *innermost = ids ? strrchr(ids, '\t') : NULL;
	return innermost ? strtol(innermost, NULL, 10) : -1;
}

void caller_describe(struct caller *caller, struct event *event)
{
	int group = read_group(caller);

	if (group < 0)
		return;
	event->group = group;
	for (int kind = 0; kind < NAMESPACE_COUNT; kind++)
		event->namespaces[kind] = caller_namespace(caller, kind);
}
