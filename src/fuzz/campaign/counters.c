#include "fuzz/campaign/counters.h"

#include "catalog/catalog.h"
#include "fuzz/campaign/ack_counts.h"

#define ERRNO_SPAN 4096
#define SYSCALL_NUMBERS 1024

struct sums {
	double first_at;
	uint64_t programs, calls, calls_succeeded;
	double ticks, waited_ticks;
	bool succeeded[SYSCALL_NUMBERS];
};

struct tally {
	GMutex lock; /* only a save ever waits for it */
	struct sums sums;
	GHashTable *outcomes; /* counts that the store lacks, by call and errno */
	struct ack_counts *acks;
};

#define TALLY_LOCKED(tally)                                                                        \
	G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&(tally)->lock)

struct tally *counters_add_tally(struct counters *counters)
{
	struct tally *tally = g_new0(struct tally, 1);

	g_mutex_init(&tally->lock);
	tally->outcomes = g_hash_table_new(NULL, NULL);
	tally->acks = ack_counts_new();
	counters->tallies = g_slist_prepend(counters->tallies, tally);
	return tally;
}

static void count_call(struct tally *tally, const struct syscall *syscall,
		       const struct call_result *result)
{
	const int error = call_result_error(result);
	void *key = GSIZE_TO_POINTER(syscall->index * ERRNO_SPAN + error);
	size_t count = GPOINTER_TO_SIZE(g_hash_table_lookup(tally->outcomes, key));

	g_hash_table_insert(tally->outcomes, key, GSIZE_TO_POINTER(count + 1));
	if (syscall->netlink_send)
		ack_counts_add(tally->acks, syscall, result);
	tally->sums.calls++;
	tally->sums.calls_succeeded += !error;
	tally->sums.succeeded[syscall->number % SYSCALL_NUMBERS] |= !error;
}

void tally_add(struct tally *tally, const struct job *job, const struct run *run)
{
	TALLY_LOCKED(tally);

	if (!tally->sums.programs++)
		tally->sums.first_at = run_seconds(run);
	tally->sums.ticks += job->ticks;
	tally->sums.waited_ticks += job->idle_ticks + job->blocked_ticks;
	for (size_t i = 0; i < prog_length(job->prog); i++)
		if (job->results[i].returned)
			count_call(tally, prog_syscall(job->prog, i), &job->results[i]);
}

static void add_sums(struct sums *all, const struct sums *one)
{
	if (one->programs && (!all->programs || one->first_at < all->first_at))
		all->first_at = one->first_at;
	all->programs += one->programs;
	all->calls += one->calls;
	all->calls_succeeded += one->calls_succeeded;
	all->ticks += one->ticks;
	all->waited_ticks += one->waited_ticks;
	for (size_t i = 0; i < SYSCALL_NUMBERS; i++)
		all->succeeded[i] |= one->succeeded[i];
}

static void save_outcomes(struct tally *tally, const struct run *run)
{
	GHashTableIter each;
	void *key, *count;

	g_hash_table_iter_init(&each, tally->outcomes);
	while (g_hash_table_iter_next(&each, &key, &count))
		store_count_outcome(
			run->store,
			catalog_syscall(run->catalog, GPOINTER_TO_SIZE(key) / ERRNO_SPAN)->name,
			GPOINTER_TO_SIZE(key) % ERRNO_SPAN, GPOINTER_TO_SIZE(count));
	g_hash_table_remove_all(tally->outcomes);
	ack_counts_save(tally->acks, run->store);
}

void counters_save(struct counters *counters, const struct run *run)
{
	struct run_stats *stats = &counters->stats;
	bool is_due = run_is_stopping(run) || run_seconds(run) >= counters->outcomes_due;
	struct sums all = { 0 };

	for (const GSList *link = counters->tallies; link; link = link->next) {
		struct tally *tally = link->data;
		TALLY_LOCKED(tally);

		add_sums(&all, &tally->sums);
		if (is_due)
			save_outcomes(tally, run);
	}
	*stats = (struct run_stats){ run_seconds(run),
				     all.first_at,
				     all.programs,
				     all.calls,
				     all.calls_succeeded,
				     .guest_restarts = stats->guest_restarts,
				     .waiting = all.ticks ? all.waited_ticks / all.ticks : 0 };
	for (size_t i = 0; i < SYSCALL_NUMBERS; i++)
		stats->syscalls_succeeded += all.succeeded[i];
	store_update_run(run->store, stats);
	if (is_due && all.programs)
		counters->outcomes_due = stats->seconds + COUNTERS_SAVE_EVERY_S;
}

static void tally_free(void *data)
{
	struct tally *tally = data;

	g_mutex_clear(&tally->lock);
	g_hash_table_unref(tally->outcomes);
	ack_counts_free(tally->acks);
	g_free(tally);
}

void counters_clear(struct counters *counters)
{
	g_clear_slist(&counters->tallies, tally_free);
}
