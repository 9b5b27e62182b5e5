#include "cli/fuzzing/stage.h"

#include "base/signals.h"
#include "base/text/plural.h"
#include "report/formats/formats.h"
#include "report/text/status.h"
#include "repro/setup/attachments.h"
#include "vm/capacity.h"

#include <inttypes.h>

#define LOOK_EVERY_US (50 * G_TIME_SPAN_MILLISECOND)
#define SAVE_EVERY_US G_TIME_SPAN_SECOND
#define LONGEST_OVERRUN_US G_TIME_SPAN_MINUTE

/* A guest's worth of memory is left for a reproducer, and one for the host's own work. */
static unsigned choose_guests(const struct guest_options *options)
{
	unsigned by_processors = capacity_by_processors(options);
	unsigned by_memory = MAX(capacity_by_memory(options), 2) - 2;
	unsigned count = CLAMP(MIN(by_processors, by_memory), 1, MAX_GUESTS);

	command_say("using %u guest%s, as many as the %s room for", count, plural(count),
		    by_memory < by_processors ? "memory has" : "processors have");
	return count;
}

bool stage_prepare(struct request *request, GError **err)
{
	if (!(request->store = store_open(request->workdir, err)) ||
	    (request->sync &&
	     !(request->exchange = exchange_open(request->sync, request->workdir, err))))
		return false;
	request->hits = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	request->guests = request->guests ?: choose_guests(&request->target.options);
	request->signals = signals_hold();
	if (request->dashboard) {
		if (!dashboard_serve(request->dashboard, request->workdir, err))
			return false;
		command_say("the dashboard is at %s", dashboard_url(request->dashboard));
	}
	command_say("booting Linux %s; the campaign is in %s, and the seed is %" PRIu64,
		    request->target.kernel->release, request->workdir, request->seed);
	return true;
}

int64_t stage_end_of_run(const struct request *request)
{
	return request->seconds ? request->started_at + request->seconds * G_TIME_SPAN_SECOND
				: G_MAXINT64 / 2;
}

/* The status screen is gone before the campaign's last words. */
static void say_on_status(const char *message, void *data)
{
	struct status *status = *(struct status **)data;
	g_autofree char *line = command_message(message);

	if (status)
		status_say(status, line);
	else
		command_say("%s", message);
}

/* Keeps the last summary that could be had. */
static void save(struct campaign *campaign, struct summary **summary)
{
	struct summary *newer = campaign_save(campaign);

	if (!newer)
		return;
	summary_free(*summary);
	*summary = newer;
}

/* Returns when the stage is over, for whatever reason. */
static void attend(struct stage *stage, const struct request *request, int64_t pause_at)
{
	const struct timespec pause = { 0, LOOK_EVERY_US * 1000 };
	int64_t end = stage_end_of_run(request), save_at = 0;

	while (!g_atomic_int_get(&request->target.stop)) {
		if (sigtimedwait(&request->signals, NULL, &pause) >= 0) {
			stage->has_paused = false;
			return;
		}

		int64_t now = g_get_monotonic_time();
		if (now >= pause_at && now < end && campaign_is_fuzzing(stage->campaign)) {
			stage->has_paused = true;
			end = now;
		}
		if (now >= end &&
		    (campaign_wind_down(stage->campaign) || now >= end + LONGEST_OVERRUN_US))
			return;
		if (now < save_at)
			continue;
		save_at = now + SAVE_EVERY_US - LOOK_EVERY_US / 2;
		save(stage->campaign, &stage->summary);
		if (stage->summary)
			status_update(stage->status, stage->summary);
	}
}

bool stage_run(struct stage *stage, struct request *request, const GPtrArray *seeds,
	       int64_t pause_at, GError **err)
{
	const struct calls *calls = &request->calls;

	if (!(stage->attachments = attachments_gather(request->target.machine, calls->catalog,
						      !calls->no_builtin, err)))
		return false;
	if (calls->learned.text)
		attachments_add_learned(stage->attachments, &calls->learned);
	stage->status = status_new(stderr, request->seconds);
	stage->campaign = campaign_start(&(struct campaign_spec){
		.run = { request->calls.catalog, request->store, request->started_at,
			 &request->target.stop, say_on_status, .say_data = &stage->status },
		.calls = { &request->calls.filter, request->modules, request->described,
			   request->drivers.aliases },
		.seeds = seeds,
		.uses_workloads = !request->no_workloads,
		.random_seed = request->seed + request->counters.stats.programs,
		.steering = { request->focus, request->watches },
		.machine = request->target.machine,
		.counters = &request->counters,
		.hits = request->hits,
		.module_names = (const char *const *)request->target.module_names,
		.exchange = request->exchange,
		.victims = (const char *const *)request->victims,
		.takes_paths = request->takes_paths,
		.takes_paths_now = request->takes_paths_now,
		.loads_drivers = request->drivers.loads_all,
		.guests = request->guests,
		.attachments = stage->attachments,
		.max_calls = request->max_calls,
		.ignored = (const char *const *)request->ignored,
		.base = request->base,
		.stop_on_crash = request->stop_on_crash,
		.reproduces = !request->no_repro,
	});
	attend(stage, request, pause_at);
	campaign_stop(stage->campaign);
	g_clear_pointer(&stage->status, status_free);
	save(stage->campaign, &stage->summary);
	return true;
}

void stage_print_summary(const struct request *request, const struct summary *summary)
{
	g_autoptr(GString) out = g_string_new(NULL);

	if (summary)
		(request->json ? report_json : report_text)(summary, out);
	fputs(out->str, stdout);
	fflush(stdout); /* so that the cause comes last */
}

/* A crash outranks whatever else went wrong. */
enum exit_status stage_conclude(const struct stage *stage, struct request *request, GError **err)
{
	struct campaign *campaign = stage->campaign;
	g_autoptr(GError) cause = NULL;

	g_clear_pointer(&request->dashboard, dashboard_free);
	if (campaign_has_begun(campaign) && campaign_unreproduced(campaign))
		command_say("crashes that still wait for a reproducer: %u; the next run with -w %s "
			    "makes them",
			    campaign_unreproduced(campaign), request->workdir);
	if (campaign_has_begun(campaign) || campaign_crashes(campaign))
		stage_print_summary(request, stage->summary);
	if (!campaign_crashes(campaign))
		return campaign_check(campaign, err) ? EXIT_CLEAN : EXIT_INCONCLUSIVE;
	if (!campaign_check(campaign, &cause))
		command_say("%s", cause->message);
	return EXIT_FOUND;
}

void stage_clear(struct stage *stage)
{
	summary_free(stage->summary);
	campaign_free(stage->campaign);
	g_clear_pointer(&stage->attachments, g_hash_table_unref);
	*stage = (struct stage){ 0 };
}
