#include "fake_guest.h"

#include "prog/core/tree.h"

#include <errno.h>

#define CALL_TICKS 1000

static void report(const struct fake_guest *guest, struct job *job, int call, uint64_t edge)
{
	if (job->trace == WIRE_TRACE_NONE ||
	    (job->traced_call != WIRE_EVERY_CALL && job->traced_call != call) ||
	    (job->trace == WIRE_TRACE_NEW && wire_filter_has(guest->filter, edge)))
		return;
	g_array_append_val(job->edges, edge);
	job->results[call].edge_count++;
}

void fake_guest_run(const struct fake_guest *guest, struct job *job)
{
	bool is_prepared = false, was_slow = false;

	for (size_t i = 0; i < prog_length(job->prog); i++) {
		const struct syscall *syscall = prog_syscall(job->prog, i);
		bool lacks = guest->lacks && g_pattern_match_simple(guest->lacks, syscall->name);
		bool is_slow = !g_strcmp0(guest->is_slow, syscall->name) && !was_slow;
		bool is_umask = g_str_equal(syscall->name, "umask");

		job->results[i] = (struct call_result){ .returned = true,
							.value = lacks ? -ENOSYS : 0,
							.ticks = CALL_TICKS * (is_slow ? 20000 : 1),
							.first_edge = job->edges->len };
		job->ticks += job->results[i].ticks;
		report(guest, job, i, wire_edge(1, 1 + syscall->number));
		if (is_umask && is_prepared)
			report(guest, job, i, wire_edge(2, 1));
		if (is_umask && guest->is_endless)
			report(guest, job, i,
			       wire_edge(3, job->prog->calls[i]->args[0].value & 0xffffff));
		was_slow |= is_slow;
		is_prepared |= g_str_equal(syscall->name, "getgid");
	}
	job->finished = true;
}
