/* What the threads of a campaign share. Nothing outside this folder sees it. */
#pragma once
#include "fuzz/campaign.h"
#include "fuzz/casebook.h"
#include "fuzz/reaching.h"
#include "fuzz/tally.h"

struct campaign {
	struct campaign_spec spec;
	GPtrArray *threads;
	bool wants_paths; /* and has left them to the widening */
	int has_recorded_load;
	int guests_at_work; /* or being judged */
	int enough;         /* the fuzzing is over, and only reproduction goes on */

	GMutex lock;               /* guards the rest, and the store */
	struct machine *machine;   /* of new guests: the spec's, and then @wider */
	struct machine *wider;     /* NULL until the spare modules are in */
	struct steering *steering; /* NULL until the machine has settled */
	struct search *search;     /* NULL until the first guest is up */
	struct reaching *reaching; /* likewise */
	struct hazards *hazards;
	struct casebook *casebook;
	struct losses *losses;
	struct owners *owners; /* needs no lock */
	struct tally tally;
	uint64_t calls_in_guests, crashes;
	unsigned fuzzers, barren_guests;
	unsigned stalled;  /* fuzzers that cannot start a guest */
	double stalled_at; /* when the last of them first failed */
	GError *failure;
	const char *doubt; /* why the kernel cannot be said to have held; or NULL */
};

#define RUN_LOCKED(campaign)                                                                       \
	G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&(campaign)->lock)

static inline double run_seconds(const struct campaign *campaign)
{
	return (double)(g_get_monotonic_time() - campaign->spec.started_at) / G_TIME_SPAN_SECOND;
}

static inline bool run_is_stopping(const struct campaign *campaign)
{
	return g_atomic_int_get(campaign->spec.stop);
}

/* Whether the fuzzing is. */
static inline bool run_is_over(const struct campaign *campaign)
{
	return run_is_stopping(campaign) || g_atomic_int_get(&campaign->enough);
}

/* Sleeps for @seconds, or until the fuzzing is over. */
void run_wait(const struct campaign *campaign, double seconds);

/* These need the lock. The second takes @error, and stops the run. */
#define run_say(campaign, ...) voice_say((campaign)->spec.search.voice, __VA_ARGS__)
void run_give_up(struct campaign *campaign, GError *error);
