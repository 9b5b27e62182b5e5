#include "fuzz/tally.h"

void tally_add(struct tally *tally, const struct job *job, double seconds)
{
	struct run_stats *stats = &tally->stats;

	if (!stats->programs++)
		stats->seconds_to_first_program = seconds;
	tally->ticks += job->ticks;
	tally->waited_ticks += job->idle_ticks + job->blocked_ticks;
	stats->waiting = tally->ticks ? tally->waited_ticks / tally->ticks : 0;

	for (size_t i = 0; i < prog_length(job->prog); i++) {
		uint32_t number = prog_syscall(job->prog, i)->number % TALLY_SYSCALL_NUMBERS;

		if (!job->results[i].returned)
			continue;
		stats->calls++;
		if (call_result_error(&job->results[i]))
			continue;
		stats->calls_succeeded++;
		stats->syscalls_succeeded += !tally->succeeded[number];
		tally->succeeded[number] = true;
	}
}
