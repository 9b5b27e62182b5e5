#include "fuzz/campaign/counters.h"

#include "catalog/catalog.h"

#define ERRNO_SPAN 4096

static void count_outcome(struct counters *counters, const struct syscall *syscall, int error)
{
	void *key = GSIZE_TO_POINTER(syscall->index * ERRNO_SPAN + error);

	if (!counters->outcomes)
		counters->outcomes = g_hash_table_new(NULL, NULL);
	size_t count = GPOINTER_TO_SIZE(g_hash_table_lookup(counters->outcomes, key));
	g_hash_table_insert(counters->outcomes, key, GSIZE_TO_POINTER(count + 1));
}

static void count_ack(struct counters *counters, const struct syscall *syscall,
		      const struct call_result *result)
{
	if (!counters->acks)
		counters->acks = ack_counts_new();
	ack_counts_add(counters->acks, syscall, result);
}

void counters_add(struct counters *counters, const struct job *job, double seconds)
{
	struct run_stats *stats = &counters->stats;

	if (!stats->programs++)
		stats->seconds_to_first_program = seconds;
	counters->ticks += job->ticks;
	counters->waited_ticks += job->idle_ticks + job->blocked_ticks;
	stats->waiting = counters->ticks ? counters->waited_ticks / counters->ticks : 0;

	for (size_t i = 0; i < prog_length(job->prog); i++) {
		uint32_t number = prog_syscall(job->prog, i)->number % COUNTERS_SYSCALL_NUMBERS;

		if (!job->results[i].returned)
			continue;
		stats->calls++;
		count_outcome(counters, prog_syscall(job->prog, i),
			      call_result_error(&job->results[i]));
		if (prog_syscall(job->prog, i)->netlink_send)
			count_ack(counters, prog_syscall(job->prog, i), &job->results[i]);
		if (call_result_error(&job->results[i]))
			continue;
		stats->calls_succeeded++;
		stats->syscalls_succeeded += !counters->succeeded[number];
		counters->succeeded[number] = true;
	}
}

void counters_save(struct counters *counters, const struct run *run)
{
	GHashTableIter each;
	void *key, *count;

	counters->stats.seconds = run_seconds(run);
	store_update_run(run->store, &counters->stats);
	if (!counters->outcomes ||
	    (!run_is_stopping(run) && counters->stats.seconds < counters->outcomes_due))
		return;
	counters->outcomes_due = counters->stats.seconds + COUNTERS_SAVE_EVERY_S;
	g_hash_table_iter_init(&each, counters->outcomes);
	while (g_hash_table_iter_next(&each, &key, &count))
		store_count_outcome(
			run->store,
			catalog_syscall(run->catalog, GPOINTER_TO_SIZE(key) / ERRNO_SPAN)->name,
			GPOINTER_TO_SIZE(key) % ERRNO_SPAN, GPOINTER_TO_SIZE(count));
	g_clear_pointer(&counters->outcomes, g_hash_table_unref);
	if (counters->acks)
		ack_counts_save(counters->acks, run->store);
}

void counters_clear(struct counters *counters)
{
	g_clear_pointer(&counters->outcomes, g_hash_table_unref);
	g_clear_pointer(&counters->acks, ack_counts_free);
}
