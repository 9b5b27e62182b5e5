#include "trace/trace.h"

#include <string.h>
#include <sys/wait.h>

#define MOST_CAUSES 4

static void clear_gap(void *gap)
{
	g_free(((struct gap *)gap)->cause);
}

struct trace *trace_new(void)
{
	struct trace *trace = g_new0(struct trace, 1);

	trace->source = "none";
	trace->counts = counts_new();
	trace->gaps = g_array_new(false, false, sizeof(struct gap));
	g_array_set_clear_func(trace->gaps, clear_gap);
	trace->exit_status = EXIT_UNKNOWN;
	return trace;
}

void trace_free(struct trace *trace)
{
	if (!trace)
		return;
	counts_free(trace->counts);
	g_array_unref(trace->gaps);
	g_free(trace);
}

void trace_add_gap(struct trace *trace, unsigned hides, const char *format, ...)
{
	unsigned alike = 0;
	va_list values;

	va_start(values, format);
	g_autofree char *cause = g_strdup_vprintf(format, values);
	va_end(values);
	for (unsigned i = 0; i < trace->gaps->len; i++) {
		const struct gap *gap = &g_array_index(trace->gaps, struct gap, i);

		if (gap->hides == hides && (++alike == MOST_CAUSES || !strcmp(gap->cause, cause)))
			return;
	}
	struct gap gap = { hides, g_steal_pointer(&cause) };
	g_array_append_val(trace->gaps, gap);
}

const char *trace_gap(const struct trace *trace, unsigned sight)
{
	for (unsigned i = 0; i < trace->gaps->len; i++)
		if (g_array_index(trace->gaps, struct gap, i).hides & sight)
			return g_array_index(trace->gaps, struct gap, i).cause;
	return NULL;
}

int trace_exit_status(int wait_status)
{
	return WIFEXITED(wait_status) ? WEXITSTATUS(wait_status) : 128 + WTERMSIG(wait_status);
}
