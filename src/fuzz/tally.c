#include "fuzz/tally.h"

#include "catalog/catalog.h"

#define ERRNO_SPAN 4096
/* There are a few thousand rows to change, and guests wait for work meanwhile. */
#define OUTCOMES_EVERY_S 5

static void count_outcome(struct tally *tally, const struct syscall *syscall, int error)
{
	void *key = GSIZE_TO_POINTER(syscall->index * ERRNO_SPAN + error);

	if (!tally->outcomes)
		tally->outcomes = g_hash_table_new(NULL, NULL);
	size_t count = GPOINTER_TO_SIZE(g_hash_table_lookup(tally->outcomes, key));
	g_hash_table_insert(tally->outcomes, key, GSIZE_TO_POINTER(count + 1));
}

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
		count_outcome(tally, prog_syscall(job->prog, i),
			      call_result_error(&job->results[i]));
		if (call_result_error(&job->results[i]))
			continue;
		stats->calls_succeeded++;
		stats->syscalls_succeeded += !tally->succeeded[number];
		tally->succeeded[number] = true;
	}
}

void tally_save(struct tally *tally, const struct catalog *catalog, struct store *store, bool last)
{
	GHashTableIter each;
	void *key, *count;

	store_update_run(store, &tally->stats);
	if (!tally->outcomes || (!last && tally->stats.seconds < tally->outcomes_due))
		return;
	tally->outcomes_due = tally->stats.seconds + OUTCOMES_EVERY_S;
	g_hash_table_iter_init(&each, tally->outcomes);
	while (g_hash_table_iter_next(&each, &key, &count))
		store_count_outcome(
			store, catalog_syscall(catalog, GPOINTER_TO_SIZE(key) / ERRNO_SPAN)->name,
			GPOINTER_TO_SIZE(key) % ERRNO_SPAN, GPOINTER_TO_SIZE(count));
	tally_clear(tally);
}

void tally_clear(struct tally *tally)
{
	g_clear_pointer(&tally->outcomes, g_hash_table_unref);
}
