#include "fuzz/campaign.h"

#include "base/failure.h"
#include "crash/folder/folder.h"
#include "fuzz/binaries.h"
#include "fuzz/crashes.h"
#include "fuzz/losses.h"
#include "fuzz/owners.h"
#include "fuzz/starting.h"
#include "fuzz/syncing.h"
#include "fuzz/widening.h"

/* The rings have no interrupt. Each lane holds enough jobs to last several polls. */
#define POLL_US 2000
#define POLLS_AHEAD 8
#define SHALLOWEST 4
#define DEEPEST 512

/* At the end of a run, a guest that has been silent for so long is waited for. */
#define SUSPECT_US (G_TIME_SPAN_SECOND / 2)

/* Where there is no waiting, this is longer than the agent lets a worker be stuck. */
#define DOUBTFUL_US (4 * G_TIME_SPAN_SECOND)

static bool is_outdated(const struct campaign *campaign, const struct outfit *outfit)
{
	return outfit->machine != campaign->machine ||
	       outfit->watches != steering_watches(campaign->steering, &(bool){ 0 });
}

static void take_back(struct campaign *campaign, struct job *job, enum job_fate fate)
{
	const uint64_t max_calls = campaign->spec.max_calls;
	GError *error = NULL;

	if (search_counts(job)) {
		campaign->calls_in_guests -= prog_length(job->prog);
		if (fate != JOB_UNTOUCHED)
			tally_add(&campaign->tally, job, run_seconds(campaign));
		reaching_see(campaign->reaching, job);
	}
	if (!search_take_back(campaign->search, job, fate, &error))
		run_give_up(campaign, error);
	if (max_calls && campaign->tally.stats.calls >= max_calls)
		g_atomic_int_set(&campaign->enough, 1);
}

static bool wants_more(const struct campaign *campaign)
{
	return !run_is_over(campaign) &&
	       (!campaign->spec.max_calls ||
		campaign->tally.stats.calls + campaign->calls_in_guests < campaign->spec.max_calls);
}

static unsigned lane_count(const struct campaign *campaign)
{
	return machine_spec(campaign->spec.machine)->options->workers;
}

/* Returns how many jobs it added. */
static unsigned fill(struct campaign *campaign, struct lanes *lanes, unsigned depth,
		     struct patrol *patrol)
{
	unsigned added = 0;

	for (bool filled = true; filled;) {
		filled = false;
		for (unsigned lane = 0; lane < lane_count(campaign) && wants_more(campaign);
		     lane++) {
			struct job *job =
				lanes_has_room(lanes, lane, depth)
					? search_next(campaign->search, patrol, campaign->hazards,
						      run_seconds(campaign))
					: NULL;

			if (!job)
				continue;
			if (search_counts(job))
				campaign->calls_in_guests += prog_length(job->prog);
			lanes_submit(lanes, lane, job);
			filled = true;
			added++;
		}
	}
	return added;
}

/* The history ends with a job that an oracle faulted, which is no program to learn from. */
static void take_finished(struct campaign *campaign, GQueue *finished, const GPtrArray *watches,
			  struct history *history, struct guest_end *end)
{
	size_t call;
	const struct job *faulted = guest_faulted_job(end->guest, &call);

	for (struct job *job; (job = g_queue_pop_head(finished));) {
		if (!end->faulted_call)
			history_add(history, job);
		if (job == faulted)
			end->faulted_call = prog_syscall(job->prog, call);
		end->barren = false;
		steering_see(campaign->steering, watches, job, run_seconds(campaign));
		take_back(campaign, job, job == faulted ? JOB_LOST : JOB_FINISHED);
	}
}

/* The first job of each lane was running. The others can go to another guest. */
static void take_unfinished(struct campaign *campaign, struct history *history,
			    struct guest_end *end)
{
	struct lanes *lanes = guest_lanes(end->guest);
	unsigned in_calls = 0;

	for (unsigned lane = 0; lane < lane_count(campaign); lane++) {
		struct job *job = lanes_take_unfinished(lanes, lane);

		if (!job)
			continue;
		if (job_running_call(job) >= 0) {
			end->last_call = prog_syscall(job->prog, job_running_call(job));
			end->running_call = in_calls++ ? NULL : end->last_call;
		}
		if (!end->faulted_call)
			history_add(history, job);
		take_back(campaign, job, JOB_LOST);
		while ((job = lanes_take_unfinished(lanes, lane)))
			take_back(campaign, job, JOB_UNTOUCHED);
	}

	const struct prog *last = history_last(history);
	if (!end->last_call && last && prog_length(last))
		end->last_call = prog_syscall(last, prog_length(last) - 1);
}

/* A kernel that has just hung must not pass for sound because the fuzzing is over. */
static bool may_leave(struct campaign *campaign, struct guest *guest)
{
	if (!run_is_stopping(campaign))
		return run_is_over(campaign) && guest_overdue_us(guest) < SUSPECT_US;
	if (guest_overdue_us(guest) > DOUBTFUL_US) {
		RUN_LOCKED(campaign);
		campaign->doubt = "it was stopped while a guest had given no result for seconds";
	}
	return true;
}

/*
 * Keeps @guest busy until it is of no more use or outdated, or the fuzzing is over. @last_work is
 * when it, or the guest before it, last finished a job; or 0.
 */
static bool drive(struct campaign *campaign, struct guest *guest, const struct outfit *outfit,
		  double *last_work, GError **err)
{
	g_auto(History) history = { 0 };
	struct guest_end end = { guest, outfit->machine, GUEST_RUNNING, &history, .barren = true };
	struct patrol patrol = { 0 };
	double jobs_per_poll = 0;
	unsigned jobs_in_guest = 0;

	while (end.state == GUEST_RUNNING) {
		GQueue finished = G_QUEUE_INIT;

		if (may_leave(campaign, guest))
			return true;
		end.state = guest_poll(guest, POLL_US, &finished);
		jobs_in_guest -= finished.length;
		jobs_per_poll +=
			((double)finished.length / lane_count(campaign) - jobs_per_poll) / 16;

		RUN_LOCKED(campaign);
		if (finished.length && end.barren && *last_work)
			campaign->tally.restart_seconds += run_seconds(campaign) - *last_work;
		if (finished.length)
			*last_work = run_seconds(campaign);
		take_finished(campaign, &finished, outfit->watches, &history, &end);
		if (end.state != GUEST_RUNNING)
			take_unfinished(campaign, &history, &end);
		else if (!is_outdated(campaign, outfit))
			jobs_in_guest += fill(
				campaign, guest_lanes(guest),
				MIN(SHALLOWEST + POLLS_AHEAD * jobs_per_poll, DEEPEST), &patrol);
		else if (!jobs_in_guest)
			return true;
	}
	if (!crashes_record(campaign, &end, err))
		return false;
	RUN_LOCKED(campaign);
	reaching_see_console(campaign->reaching, guest_console_since_boot(guest));
	campaign->tally.stats.guest_restarts += !run_is_over(campaign);
	return true;
}

static void *run_guests(void *data)
{
	struct campaign *campaign = data;
	GError *error = NULL;
	double last_work = 0;

	while (!error) {
		struct outfit outfit = { 0 };
		g_autoptr(Guest) guest = starting_next_guest(campaign, &outfit);

		if (!crashes_record_load(campaign, &error) || !guest)
			break;
		g_atomic_int_inc(&campaign->guests_at_work);
		drive(campaign, guest, &outfit, &last_work, &error);
		g_atomic_int_add(&campaign->guests_at_work, -1);
	}
	RUN_LOCKED(campaign);
	if (error)
		run_give_up(campaign, error);
	campaign->fuzzers--;
	return NULL;
}

struct campaign *campaign_start(const struct campaign_spec *spec)
{
	struct campaign *campaign = g_new0(struct campaign, 1);

	campaign->spec = *spec;
	campaign->machine = spec->machine;
	campaign->wants_paths = spec->takes_paths && !spec->takes_paths_now;
	g_mutex_init(&campaign->lock);
	campaign->hazards = hazards_new();
	campaign->losses = losses_new();
	campaign->owners = owners_new(spec->machine);
	campaign->casebook = casebook_new(&(struct casebook_spec){
		spec->search.store, g_hash_table_lookup(spec->attachments, CRASH_FILE_GUEST_JSON),
		spec->search.catalog, campaign->hazards, spec->ignored });
	if (casebook_unsuited(campaign->casebook))
		run_say(campaign,
			"crashes that wait for a run with their own kernel, modules and guest "
			"options to reproduce them: %u",
			casebook_unsuited(campaign->casebook));
	campaign->fuzzers = spec->guests;
	campaign->threads = g_ptr_array_new();
	g_ptr_array_add(campaign->threads, g_thread_new("reproduce", crashes_reproduce, campaign));
	g_ptr_array_add(campaign->threads, g_thread_new("widen", widening_run, campaign));
	if (spec->exchange)
		g_ptr_array_add(campaign->threads, g_thread_new("sync", syncing_run, campaign));
	for (unsigned i = 0; i < spec->guests; i++)
		g_ptr_array_add(campaign->threads, g_thread_new("guest", run_guests, campaign));
	return campaign;
}

bool campaign_wind_down(struct campaign *campaign)
{
	g_atomic_int_set(&campaign->enough, 1);
	return !g_atomic_int_get(&campaign->guests_at_work);
}

void campaign_stop(struct campaign *campaign)
{
	if (!campaign->threads->len)
		return;
	g_atomic_int_set(campaign->spec.stop, 1);
	while (campaign->threads->len)
		g_thread_join(g_ptr_array_steal_index_fast(campaign->threads, 0));
	if (campaign->spec.exchange)
		syncing_finish(campaign);
}

void campaign_free(struct campaign *campaign)
{
	if (!campaign)
		return;
	campaign_stop(campaign);
	g_ptr_array_unref(campaign->threads);
	search_free(campaign->search);
	reaching_free(campaign->reaching);
	steering_free(campaign->steering);
	owners_free(campaign->owners);
	machine_free(campaign->wider);
	casebook_free(campaign->casebook);
	losses_free(campaign->losses);
	hazards_free(campaign->hazards);
	tally_clear(&campaign->tally);
	g_clear_error(&campaign->failure);
	g_mutex_clear(&campaign->lock);
	g_free(campaign);
}

struct summary *campaign_save(struct campaign *campaign)
{
	RUN_LOCKED(campaign);
	struct store *store = campaign->spec.search.store;
	GError *error = NULL;

	campaign->tally.stats.seconds = run_seconds(campaign);
	tally_save(&campaign->tally, campaign->spec.search.catalog, store,
		   run_is_stopping(campaign));
	if (!store_commit(store, &error))
		run_give_up(campaign, g_steal_pointer(&error));

	g_autofree char *restored = store_take_restored(store);
	if (restored)
		run_say(campaign, "%s was deleted or moved during the run, and is now made again",
			restored);
	/* That also leaves a link to the vmlinux in the folder. */
	if (restored && campaign->search)
		binaries_record(campaign->machine, store);

	struct summary *summary = store_summary(store, &error);
	if (!summary)
		run_give_up(campaign, error);
	if (summary && !campaign->search)
		summary->run = campaign->tally.stats;
	if (summary && campaign->search) {
		summary->strategies = g_array_new(false, false, sizeof(struct strategy_count));
		search_count_strategies(campaign->search, summary->strategies);
		summary->restart_seconds = campaign->tally.restart_seconds;
	}
	return summary;
}

bool campaign_has_begun(const struct campaign *campaign)
{
	return campaign->search;
}

bool campaign_check(struct campaign *campaign, GError **err)
{
	if (campaign->failure) {
		g_propagate_error(err, g_error_copy(campaign->failure));
		return false;
	}
	/* Coverage leaves out the way to a crash, which speaks for itself. */
	if (campaign->crashes)
		return true;
	if (campaign->doubt)
		return fail(err, FAILURE_CANNOT_RUN, "no crash, but %s", campaign->doubt);
	if (!campaign->tally.stats.programs)
		return fail(err, FAILURE_CANNOT_RUN,
			    "stopped before the first program ran; give it more time");
	if (search_goes_on(campaign->search))
		reaching_see_stored(campaign->reaching, campaign->spec.search.store);
	return search_check_described(campaign->search, err) &&
	       reaching_check(campaign->reaching, campaign->spec.search.voice, err);
}

uint64_t campaign_crashes(const struct campaign *campaign)
{
	return campaign->crashes;
}

unsigned campaign_unreproduced(const struct campaign *campaign)
{
	return casebook_unfinished(campaign->casebook);
}
