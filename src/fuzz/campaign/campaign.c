#include "fuzz/campaign/campaign.h"

#include "base/failure.h"
#include "fuzz/campaign/binaries.h"
#include "fuzz/campaign/late_setup.h"
#include "fuzz/campaign/named_modules.h"
#include "fuzz/campaign/resume.h"
#include "fuzz/campaign/runner.h"
#include "fuzz/campaign/sync.h"
#include "fuzz/crashes/base_trials.h"
#include "fuzz/crashes/reproducers.h"
#include "vm/capacity.h"

struct campaign {
	struct campaign_spec spec;
	struct run *run; /* the spec's */
	GPtrArray *threads;
	int guest_threads, guests_at_work;

	uint64_t earlier_hits; /* of crashes, in this run */
	struct imports *imports;
	struct crashes_spec crashes_spec;
	struct crashes *crashes;
	struct base_trials base_trials;
	struct sync sync;
	struct launcher launcher;
	struct steering *steering; /* NULL until the machine has settled */

	/* These are NULL until the first guest is up. */
	struct enabled_calls *calls;
	struct corpus *corpus;
	struct runner runner;
};

static void name_block(struct store_block *block, const void *launcher)
{
	const struct machine *machine = ((const struct launcher *)launcher)->machine;

	block->address = machine_address(machine, block->location);
	block->function =
		textmap_function(machine_facts(machine)->textmap, block->location, &block->module);
}

static bool is_broad(const struct campaign_spec *spec, const struct weights *weights)
{
	return !spec->calls.filter->calls && !spec->calls.filter->groups &&
	       !spec->calls.described && !weights_are_steered(weights);
}

/*
 * The plugin then leaves known code alone. A whole kernel has blocks to find for hours, but in a
 * user's module they soon run out, and edges tell more.
 */
static bool goes_by_blocks(const struct campaign_spec *spec, const struct weights *weights)
{
	const GPtrArray *modules = machine_spec(spec->machine)->modules;

	for (size_t i = 0; i < modules->len; i++)
		if (((const struct module *)modules->pdata[i])->from_user)
			return false;
	return is_broad(spec, weights) && machine_facts(spec->machine)->uses_plugin;
}

static struct scheduler *new_scheduler(struct campaign *campaign, struct weights *weights)
{
	const struct campaign_spec *spec = &campaign->spec;
	const struct machine_facts *facts = machine_facts(spec->machine);

	if (facts->coverage != COVERAGE_NONE)
		campaign->corpus = corpus_new(
			campaign->run->catalog, campaign->run->store, machine_filter(spec->machine),
			(struct block_namer){ name_block, &campaign->launcher }, weights,
			goes_by_blocks(spec, weights));
	return scheduler_new(&(struct scheduler_spec){
		.run = campaign->run,
		.calls = campaign->calls,
		.avoided = campaign->crashes_spec.avoided,
		.imports = campaign->imports,
		.seeds = spec->seeds,
		.uses_workloads = spec->uses_workloads,
		.reloads = { campaign->run->catalog, campaign->crashes_spec.avoided,
			     reloads_find_call(campaign->run->catalog, spec->calls.filter),
			     facts->chosen.checks & WIRE_CHECK_ALLOCATIONS ? facts->chosen.modules
									   : NULL },
		.is_broad = is_broad(spec, weights),
		.random_seed = spec->random_seed,
		.corpus = campaign->corpus,
		.has_comparisons = campaign->corpus &&
				   (facts->operands || facts->features & WIRE_HAS_COMPARISONS),
		.is_steered = weights_are_steered(weights),
		.is_watched = weights_states(weights),
		.injects_faults = facts->features & WIRE_HAS_FAULTS ||
				  facts->chosen.checks & WIRE_CHECK_ALLOCATIONS,
		.checks = facts->chosen.checks,
	});
}

/* The store is not touched until a guest has shown that this run can work. */
static bool on_first_guest(void *data, GError **err)
{
	struct campaign *campaign = data;
	const struct campaign_spec *spec = &campaign->spec;
	struct run *run = campaign->run;
	g_autoptr(GPtrArray) named = named_modules_find(spec->machine, spec->module_names);
	struct paths *paths = NULL;
	GError *fatal = NULL;

	if (spec->takes_paths_now && !(paths = guest_paths_list(spec->machine, spec->victims, err)))
		return false;
	resume_begin_run(run, spec->machine, spec->calls.modules->stamp, campaign->steering,
			 spec->counters->tallies);
	binaries_record(spec->machine, run->store);
	named_modules_record(named, spec->machine, run->store);

	struct weights *weights = steering_begin(campaign->steering);
	if (!(campaign->calls = enabled_calls_new(run, &spec->calls, paths, &fatal))) {
		run_fail(run, fatal);
		return true;
	}
	/* The learner has met the first crash, which now waits only for its reproducer. */
	if (campaign->earlier_hits && campaign->crashes_spec.stops_fuzzing)
		run_end_fuzzing(run);
	campaign->runner = (struct runner){
		.run = run,
		.launcher = &campaign->launcher,
		.scheduler = new_scheduler(campaign, weights),
		.steering = campaign->steering,
		.reach = reach_check_new(spec->machine, spec->steering.focus),
		.seen = seen_blocks_new(spec->machine, named, spec->steering.focus,
					(struct block_namer){ name_block, &campaign->launcher },
					run->store),
		.counters = campaign->spec.counters,
		.by_blocks = goes_by_blocks(spec, weights),
		.max_calls = spec->max_calls,
		.calls_made = spec->counters->stats.calls,
		.calls_begun = spec->counters->stats.calls,
	};
	return true;
}

/* The first boot. What is wrong with the focus or the watches shows here. */
static void settle(struct campaign *campaign)
{
	GError *error = NULL;
	bool settled = machine_settle(campaign->spec.machine, &error);
	RUN_LOCKED(campaign->run);

	if (settled && !campaign->steering && !campaign->run->failure)
		campaign->launcher.steering = campaign->steering = steering_new(
			&campaign->spec.steering, campaign->spec.machine, campaign->run, &error);
	if (error)
		run_fail(campaign->run, error);
}

/* The life of one guest: it runs jobs until it ends, and then its crash is filed. */
static void use_guest(struct campaign *campaign, struct guest *guest, const struct launch *launch,
		      struct runner_thread *thread, GError **err)
{
	struct guest_end end = { guest, launch->machine, GUEST_RUNNING, .ran_nothing = true };

	g_atomic_int_inc(&campaign->guests_at_work);
	runner_drive(thread, launch, &end);
	if (end.state != GUEST_RUNNING && crashes_record(campaign->crashes, &end, err)) {
		RUN_LOCKED(campaign->run);
		reach_check_see_console(campaign->runner.reach, guest_console_since_boot(guest));
		seen_blocks_add_stacks(campaign->runner.seen, guest_console_since_boot(guest));
		campaign->spec.counters->stats.guest_restarts += run_is_fuzzing(campaign->run);
	}
	history_clear(&end.history);
	g_atomic_int_add(&campaign->guests_at_work, -1);
}

static void *guest_thread(void *data)
{
	struct campaign *campaign = data;
	GError *error = NULL;
	struct runner_thread thread = { .runner = &campaign->runner };

	if (run_is_fuzzing(campaign->run))
		settle(campaign);
	while (!error) {
		struct launch launch = { 0 };
		g_autoptr(Guest) guest = launcher_start(&campaign->launcher, &launch);

		if (!crashes_record_load(campaign->crashes, &error) || !guest)
			break;
		use_guest(campaign, guest, &launch, &thread, &error);
	}
	RUN_LOCKED(campaign->run);
	if (error)
		run_fail(campaign->run, error);
	g_atomic_int_add(&campaign->guest_threads, -1);
	return NULL;
}

static bool has_reproducers_to_make(struct campaign *campaign)
{
	RUN_LOCKED(campaign->run);

	return campaign->spec.reproduces && campaign_has_begun(campaign) &&
	       campaign_unreproduced(campaign);
}

static bool awaits_base(struct campaign *campaign, bool only_hit)
{
	RUN_LOCKED(campaign->run);

	return campaign_has_begun(campaign) &&
	       base_trials_are_pending(&campaign->base_trials, only_hit);
}

/* It also ends the run, once the fuzzing is over and no crash waits. */
static void *reproducer_thread(void *data)
{
	struct campaign *campaign = data;

	while (!run_is_stopping(campaign->run)) {
		bool more_may_come = g_atomic_int_get(&campaign->guest_threads);
		bool has_work = has_reproducers_to_make(campaign);

		if (!has_work && !more_may_come && !awaits_base(campaign, false))
			g_atomic_int_set(campaign->run->stop, 1);
		else if (!has_work || !reproducers_attempt_next(&campaign->crashes_spec))
			g_usleep(RUN_IDLE_US);
	}
	return NULL;
}

static unsigned reproducer_count(const struct campaign_spec *spec)
{
	unsigned room = capacity_by_memory(machine_spec(spec->machine)->options);

	return MIN(MAX(REPRODUCERS_MIN, spec->guests / GUESTS_PER_REPRODUCER),
		   MAX(room, spec->guests + 1) - spec->guests);
}

/* Whether the kernel's calls are known, and the first program ran @seconds ago. */
static bool has_searched_for(struct campaign *campaign, double seconds)
{
	RUN_LOCKED(campaign->run);

	return campaign->calls && enabled_calls_uses(campaign->calls) &&
	       run_seconds(campaign->run) >=
		       campaign->spec.counters->stats.seconds_to_first_program + seconds;
}

static void *late_setup_thread(void *data)
{
	struct campaign *campaign = data;
	const struct campaign_spec *spec = &campaign->spec;
	struct run *run = campaign->run;
	struct late_setup setup = { spec->machine, spec->calls.modules->later,
				    spec->takes_paths && !spec->takes_paths_now,
				    .victims = spec->victims,
				    .loads_drivers = spec->loads_drivers };

	if (!setup.modules->len && !setup.lists_paths && !setup.loads_drivers)
		return NULL;
	while (run_is_fuzzing(run) && !has_searched_for(campaign, LATE_SETUP_AFTER_S))
		g_usleep(RUN_IDLE_US);
	if (!late_setup_prepare(&setup, run))
		return NULL;

	RUN_LOCKED(run);
	if (setup.machine) {
		run_say(run, "going on with %u of the kernel's modules",
			machine_spec(setup.machine)->modules->len);
		campaign->launcher.machine = setup.machine;
		binaries_record(setup.machine, run->store);
		late_setup_add_aliases(setup.machine, spec->calls.aliases);
	}
	enabled_calls_add_postponed(campaign->calls, setup.paths);
	return NULL;
}

static void *sync_thread(void *data)
{
	struct campaign *campaign = data;

	sync_begin(&campaign->sync);
	while (!run_is_stopping(campaign->run) && !has_searched_for(campaign, 0))
		g_usleep(RUN_IDLE_US);
	sync_run(&campaign->sync);
	return NULL;
}

static bool has_begun_by_now(struct campaign *campaign)
{
	RUN_LOCKED(campaign->run);

	return campaign_has_begun(campaign);
}

static void *base_thread(void *data)
{
	struct campaign *campaign = data;
	const struct focus *focus = campaign->spec.steering.focus;

	while (!run_is_stopping(campaign->run) && !has_begun_by_now(campaign))
		g_usleep(RUN_IDLE_US);
	if (has_begun_by_now(campaign))
		base_trials_run(&campaign->base_trials, focus ? focus_changed_lines(focus) : NULL);
	return NULL;
}

static void start_thread(struct campaign *campaign, const char *name, GThreadFunc function)
{
	g_ptr_array_add(campaign->threads, g_thread_new(name, function, campaign));
}

struct campaign *campaign_start(const struct campaign_spec *spec)
{
	struct campaign *campaign = g_new0(struct campaign, 1);

	campaign->spec = *spec;

	struct run *run = campaign->run = &campaign->spec.run;
	struct avoided_calls *avoided = avoided_calls_new();
	struct known_crashes *known = known_crashes_new(&(struct known_crashes_spec){
		run->store, spec->machine, run->catalog, avoided, spec->ignored, spec->hits });

	for (size_t i = 0; i < known_crashes_all(known)->len; i++)
		campaign->earlier_hits +=
			((const struct known_crash *)known_crashes_all(known)->pdata[i])->hits;
	memset(machine_filter(spec->machine), 0, spec->counters->tallies ? WIRE_FILTER_SIZE : 0);
	g_mutex_init(&run->lock);
	if (known_crashes_unsuited(known))
		run_say(run,
			"crashes that wait for a run with their own kernel, modules and guest "
			"options to reproduce them: %u",
			known_crashes_unsuited(known));
	campaign->crashes_spec = (struct crashes_spec){ run,
							spec->machine,
							known,
							avoided,
							spec->attachments,
							spec->guests,
							spec->stop_on_crash && !spec->base };
	campaign->base_trials = (struct base_trials){ run, known, spec->base, spec->reproduces,
						      spec->stop_on_crash };
	campaign->crashes = crashes_new(&campaign->crashes_spec);
	campaign->imports = imports_new(run->store, run->catalog);
	campaign->sync =
		(struct sync){ run, spec->exchange, campaign->imports, known, spec->reproduces };
	campaign->launcher =
		(struct launcher){ run, spec->guests, spec->machine,
				   .on_first_guest = on_first_guest, .data = campaign };
	campaign->guest_threads = spec->guests;
	campaign->threads = g_ptr_array_new();
	for (unsigned i = reproducer_count(spec); i; i--)
		start_thread(campaign, "reproduce", reproducer_thread);
	start_thread(campaign, "late set-up", late_setup_thread);
	if (spec->base)
		start_thread(campaign, "base", base_thread);
	if (spec->exchange)
		start_thread(campaign, "sync", sync_thread);
	for (unsigned i = 0; i < spec->guests; i++)
		start_thread(campaign, "guest", guest_thread);
	return campaign;
}

bool campaign_wind_down(struct campaign *campaign)
{
	run_end_fuzzing(campaign->run);
	return !g_atomic_int_get(&campaign->guests_at_work) && !awaits_base(campaign, true);
}

bool campaign_is_fuzzing(const struct campaign *campaign)
{
	return run_is_fuzzing(campaign->run);
}

void campaign_stop(struct campaign *campaign)
{
	if (!campaign->threads->len)
		return;
	g_atomic_int_set(campaign->run->stop, 1);
	while (campaign->threads->len)
		g_thread_join(g_ptr_array_steal_index_fast(campaign->threads, 0));
	known_crashes_save_hits(campaign->crashes_spec.known);
	if (campaign->spec.exchange)
		sync_finish(&campaign->sync);
}

void campaign_free(struct campaign *campaign)
{
	if (!campaign)
		return;
	campaign_stop(campaign);
	g_ptr_array_unref(campaign->threads);
	scheduler_free(campaign->runner.scheduler);
	reach_check_free(campaign->runner.reach);
	seen_blocks_free(campaign->runner.seen);
	corpus_free(campaign->corpus);
	enabled_calls_free(campaign->calls);
	imports_free(campaign->imports);
	steering_free(campaign->steering);
	crashes_free(campaign->crashes);
	if (campaign->launcher.machine != campaign->spec.machine)
		machine_free(campaign->launcher.machine);
	known_crashes_free(campaign->crashes_spec.known);
	avoided_calls_free(campaign->crashes_spec.avoided);
	g_clear_error(&campaign->run->failure);
	g_mutex_clear(&campaign->run->lock);
	g_free(campaign);
}

struct summary *campaign_save(struct campaign *campaign)
{
	struct run *run = campaign->run;
	GError *error = NULL;
	RUN_LOCKED(run);

	counters_save(campaign->spec.counters, run);
	if (!store_commit(run->store, &error))
		run_fail(run, g_steal_pointer(&error));

	g_autofree char *restored = store_take_restored(run->store);
	if (restored)
		run_say(run, "%s was deleted or moved during the run, and is now made again",
			restored);
	/* That also leaves a link to the vmlinux in the folder. */
	if (restored && campaign_has_begun(campaign))
		binaries_record(campaign->launcher.machine, run->store);

	struct summary *summary = store_summary(run->store, &error);
	if (!summary) {
		run_fail(run, error);
	} else if (!campaign_has_begun(campaign)) {
		summary->run = campaign->spec.counters->stats;
	} else {
		summary->strategies = g_array_new(false, false, sizeof(struct strategy_count));
		scheduler_count_strategies(campaign->runner.scheduler, summary->strategies);
		summary->restart_seconds = campaign->spec.counters->restart_seconds;
	}
	if (summary && run_is_stopping(run))
		store_summarise_calls(run->store, summary);
	return summary;
}

bool campaign_has_begun(const struct campaign *campaign)
{
	return campaign->calls;
}

bool campaign_check(struct campaign *campaign, GError **err)
{
	struct run *run = campaign->run;

	if (run->failure) {
		g_propagate_error(err, g_error_copy(run->failure));
		return false;
	}
	/* A call that crashes gives no coverage, so the checks below would mislead. */
	if (campaign_crashes(campaign))
		return true;
	if (run->doubt)
		return fail(err, FAILURE_CANNOT_RUN, "no crash, but %s", run->doubt);
	if (!campaign_has_begun(campaign) || !campaign->spec.counters->stats.programs)
		return fail(err, FAILURE_CANNOT_RUN,
			    "stopped before the first program ran; give it more time");
	if (scheduler_has_all_stored(campaign->runner.scheduler))
		reach_check_see_stored(campaign->runner.reach, run->store);
	return enabled_calls_check_described(campaign->calls, err) &&
	       reach_check_judge(campaign->runner.reach, run, err);
}

uint64_t campaign_crashes(const struct campaign *campaign)
{
	return campaign->earlier_hits + crashes_count(campaign->crashes) -
	       base_trials_hits_on_base(&campaign->base_trials);
}

unsigned campaign_unreproduced(const struct campaign *campaign)
{
	return known_crashes_unfinished(campaign->crashes_spec.known);
}
