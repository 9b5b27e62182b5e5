#include "fuzz/campaign.h"

#include "base/failure.h"
#include "crash/evidence.h"
#include "fuzz/binaries.h"
#include "fuzz/history.h"
#include "fuzz/tally.h"
#include "vm/guest.h"

/* The rings have no interrupt. Each lane holds enough jobs to last several polls. */
#define POLL_US 2000
#define POLLS_AHEAD 8
#define SHALLOWEST 4
#define DEEPEST 512

/* A guest that dies this often, with no report and no program done, will never work. */
#define BARREN_GUESTS 5
#define LOST_GUEST_FOLDER "last-lost-guest"

struct campaign {
	struct campaign_spec spec;
	GPtrArray *threads;

	GMutex lock;           /* guards the rest, and the store */
	struct search *search; /* NULL until the first guest is up */
	struct tally tally;
	uint64_t calls_in_guests, crashes;
	unsigned barren_guests;
	GError *failure;
};

static double seconds(const struct campaign *campaign)
{
	return (double)(g_get_monotonic_time() - campaign->spec.started_at) / G_TIME_SPAN_SECOND;
}

static bool stopping(const struct campaign *campaign)
{
	return g_atomic_int_get(campaign->spec.stop);
}

/* Takes @error. */
static void give_up(struct campaign *campaign, GError *error)
{
	if (campaign->failure || g_error_matches(error, FAILURE, FAILURE_CANCELLED))
		g_error_free(error);
	else
		campaign->failure = error;
	g_atomic_int_set(campaign->spec.stop, 1);
}

static void say(const struct campaign *campaign, const char *message)
{
	campaign->spec.search.say(message, campaign->spec.search.say_data);
}

static void name_block(struct store_block *block, const void *machine)
{
	block->address = machine_address(machine, block->location);
	block->function =
		textmap_function(machine_facts(machine)->textmap, block->location, &block->module);
}

static bool begin_run(struct campaign *campaign, GError **err)
{
	struct machine *machine = campaign->spec.machine;
	const struct machine_facts *facts = machine_facts(machine);
	G_GNUC_UNUSED g_autoptr(GMutexLocker) lock = g_mutex_locker_new(&campaign->lock);
	struct store_run run = {
		.kernel = machine_spec(machine)->kernel->release,
		.kernel_digest = facts->digest,
		.accel = accel_names[facts->accel],
		.coverage = coverage_names[facts->coverage],
		.measures = facts->coverage != COVERAGE_NONE,
	};

	if (campaign->search)
		return true;
	if (facts->why_not_kvm)
		say(campaign, facts->why_not_kvm);
	store_begin_run(campaign->spec.search.store, &run);
	binaries_record(machine, campaign->spec.search.store);
	campaign->search =
		search_new(&campaign->spec.search, run.measures ? machine_filter(machine) : NULL,
			   (struct block_namer){ name_block, machine }, err);
	return campaign->search;
}

static void take_back(struct campaign *campaign, struct job *job, enum job_fate fate)
{
	const uint64_t max_calls = campaign->spec.max_calls;
	GError *error = NULL;

	if (search_counts(job)) {
		campaign->calls_in_guests -= prog_length(job->prog);
		if (fate != JOB_UNTOUCHED)
			tally_add(&campaign->tally, job, seconds(campaign));
	}
	if (!search_take_back(campaign->search, job, fate, &error))
		give_up(campaign, error);
	if (max_calls && campaign->tally.stats.calls >= max_calls)
		g_atomic_int_set(campaign->spec.stop, 1);
}

static bool wants_more(const struct campaign *campaign)
{
	return !stopping(campaign) &&
	       (!campaign->spec.max_calls ||
		campaign->tally.stats.calls + campaign->calls_in_guests < campaign->spec.max_calls);
}

static unsigned lane_count(const struct campaign *campaign)
{
	return machine_spec(campaign->spec.machine)->options->workers;
}

static void fill(struct campaign *campaign, struct lanes *lanes, unsigned depth)
{
	for (bool filled = true; filled;) {
		filled = false;
		for (unsigned lane = 0; lane < lane_count(campaign) && wants_more(campaign);
		     lane++) {
			struct job *job = lanes_has_room(lanes, lane, depth)
						  ? search_next(campaign->search)
						  : NULL;

			if (!job)
				continue;
			if (search_counts(job))
				campaign->calls_in_guests += prog_length(job->prog);
			lanes_submit(lanes, lane, job);
			filled = true;
		}
	}
}

static bool record_crash(struct campaign *campaign, const struct guest *guest,
			 const struct report *report, const char *recent_programs, GError **err)
{
	struct store *store = campaign->spec.search.store;
	g_autofree char *folder = store_count_crash(store, report->title);
	struct evidence evidence = { report, guest_console(guest), recent_programs,
				     campaign->spec.attachments };

	campaign->crashes++;
	if (campaign->spec.stop_on_crash)
		g_atomic_int_set(campaign->spec.stop, 1);
	if (!g_file_test(folder, G_FILE_TEST_IS_DIR)) {
		g_autofree char *message = g_strdup_printf("crash: %s", report->title);

		say(campaign, message);
	}
	return evidence_write(&evidence, folder, err) && store_commit(store, err);
}

/* With no report there is no crash to file, but the user may want to look. */
static bool record_loss(struct campaign *campaign, const struct guest *guest,
			enum guest_state state, const char *recent_programs, GError **err)
{
	g_autofree char *folder = store_path(campaign->spec.search.store, LOST_GUEST_FOLDER);
	g_autofree char *message =
		g_strdup_printf("a guest %s; its console and last programs are in %s",
				guest_state_text(state), folder);
	struct evidence evidence = { .console = guest_console(guest),
				     .recent_programs = recent_programs };

	if (!evidence_write_logs(&evidence, folder, err))
		return false;
	if (campaign->barren_guests >= BARREN_GUESTS * campaign->spec.guests)
		return fail(err, FAILURE_CANNOT_RUN, "guest after guest ran no program: %s",
			    message);
	say(campaign, message);
	return true;
}

static bool record_end(struct campaign *campaign, const struct guest *guest, enum guest_state state,
		       const struct history *history, const GQueue *running, GError **err)
{
	g_autoptr(Report) report = report_find(guest_console_since_boot(guest));
	g_autofree char *recent_programs = history_print(history, running);

	campaign->barren_guests = history->count || report ? 0 : campaign->barren_guests + 1;
	return report ? record_crash(campaign, guest, report, recent_programs, err)
		      : record_loss(campaign, guest, state, recent_programs, err);
}

/* The first job of each lane was running. The others can go to another guest. */
static void bury(struct campaign *campaign, struct guest *guest, enum guest_state state,
		 const struct history *history)
{
	GQueue running = G_QUEUE_INIT;
	GError *error = NULL;
	struct job *job;

	for (unsigned lane = 0; lane < lane_count(campaign); lane++) {
		if ((job = lanes_take_unfinished(guest_lanes(guest), lane)))
			g_queue_push_tail(&running, job);
		while ((job = lanes_take_unfinished(guest_lanes(guest), lane)))
			take_back(campaign, job, JOB_UNTOUCHED);
	}
	if (!record_end(campaign, guest, state, history, &running, &error))
		give_up(campaign, error);
	while ((job = g_queue_pop_head(&running)))
		take_back(campaign, job, JOB_LOST);
	campaign->tally.stats.guest_restarts += !stopping(campaign);
}

/* Keeps @guest busy until it is of no more use, or the run is over. */
static void drive(struct campaign *campaign, struct guest *guest)
{
	g_auto(History) history = { 0 };
	enum guest_state state = GUEST_RUNNING;
	double jobs_per_poll = 0;

	while (state == GUEST_RUNNING && !stopping(campaign)) {
		GQueue finished = G_QUEUE_INIT;

		state = guest_poll(guest, POLL_US, &finished);
		jobs_per_poll +=
			((double)finished.length / lane_count(campaign) - jobs_per_poll) / 16;

		G_GNUC_UNUSED g_autoptr(GMutexLocker) lock = g_mutex_locker_new(&campaign->lock);
		for (struct job *job; (job = g_queue_pop_head(&finished));) {
			history_add(&history, job->prog);
			take_back(campaign, job, JOB_FINISHED);
		}
		if (state == GUEST_RUNNING)
			fill(campaign, guest_lanes(guest),
			     MIN(SHALLOWEST + POLLS_AHEAD * jobs_per_poll, DEEPEST));
		else
			bury(campaign, guest, state, &history);
	}
}

static void *run_guests(void *data)
{
	struct campaign *campaign = data;
	GError *error = NULL;

	while (!stopping(campaign)) {
		g_autoptr(Guest) guest = guest_start(campaign->spec.machine, &error);

		if (!guest || !begin_run(campaign, &error)) {
			G_GNUC_UNUSED g_autoptr(GMutexLocker) lock =
				g_mutex_locker_new(&campaign->lock);

			give_up(campaign, error);
			break;
		}
		drive(campaign, guest);
	}
	return NULL;
}

struct campaign *campaign_start(const struct campaign_spec *spec)
{
	struct campaign *campaign = g_new0(struct campaign, 1);

	campaign->spec = *spec;
	g_mutex_init(&campaign->lock);
	campaign->threads = g_ptr_array_new();
	for (unsigned i = 0; i < spec->guests; i++)
		g_ptr_array_add(campaign->threads, g_thread_new("guest", run_guests, campaign));
	return campaign;
}

void campaign_stop(struct campaign *campaign)
{
	g_atomic_int_set(campaign->spec.stop, 1);
	while (campaign->threads->len)
		g_thread_join(g_ptr_array_steal_index_fast(campaign->threads, 0));
}

void campaign_free(struct campaign *campaign)
{
	if (!campaign)
		return;
	campaign_stop(campaign);
	g_ptr_array_unref(campaign->threads);
	search_free(campaign->search);
	tally_clear(&campaign->tally);
	g_clear_error(&campaign->failure);
	g_mutex_clear(&campaign->lock);
	g_free(campaign);
}

struct summary *campaign_save(struct campaign *campaign, GError **err)
{
	G_GNUC_UNUSED g_autoptr(GMutexLocker) lock = g_mutex_locker_new(&campaign->lock);
	struct store *store = campaign->spec.search.store;

	campaign->tally.stats.seconds = seconds(campaign);
	tally_save(&campaign->tally, campaign->spec.search.catalog, store, stopping(campaign));
	if (!store_commit(store, err))
		return NULL;
	if (campaign->failure) {
		g_propagate_error(err, g_error_copy(campaign->failure));
		return NULL;
	}
	struct summary *summary = store_summary(store, err);
	if (summary && !campaign->search)
		summary->run = campaign->tally.stats;
	return summary;
}

uint64_t campaign_crashes(const struct campaign *campaign)
{
	return campaign->crashes;
}
