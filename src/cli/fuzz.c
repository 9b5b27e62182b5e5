#include "base/failure.h"
#include "base/signals.h"
#include "base/text/plural.h"
#include "cli/common/calls.h"
#include "cli/common/drivers.h"
#include "cli/common/target.h"
#include "fuzz/campaign/campaign.h"
#include "prog/import/seeds.h"
#include "prog/mutate/mutate.h"
#include "report/dashboard/dashboard.h"
#include "report/formats/formats.h"
#include "report/text/status.h"
#include "repro/setup/attachments.h"
#include "vm/capacity.h"

#include <inttypes.h>
#include <signal.h>

#define MAX_GUESTS 256
#define DRY_RUN_PROGRAMS 100
#define LOOK_EVERY_US (50 * G_TIME_SPAN_MILLISECOND)
#define SAVE_EVERY_US G_TIME_SPAN_SECOND
#define LONGEST_OVERRUN_US G_TIME_SPAN_MINUTE

struct request {
	int64_t started_at;
	const char *workdir, *http, *sync;
	struct dashboard *dashboard; /* or NULL */
	double seconds;
	unsigned guests; /* 0 for auto, until the guest options are known */
	unsigned drawn_calls;
	uint64_t seed, max_calls;
	char **seed_paths, **ignored, **focus_options, **watch_options, **victims;
	char **base_paths;
	struct base *base;   /* or NULL */
	struct focus *focus; /* or NULL */
	struct watch_request *watches;
	bool stop_on_crash, no_repro, no_workloads, dry_run, json;
	bool takes_paths, takes_paths_now; /* as in struct campaign_spec */
	bool *described;                   /* as in struct call_choice */
	struct optional_modules *modules;
	struct drivers drivers;
	struct calls calls;
	struct target target;
};
typedef struct request Request;

static void request_clear(struct request *request)
{
	dashboard_free(request->dashboard);
	base_free(request->base);
	g_strfreev(request->base_paths);
	target_clear(&request->target);
	calls_clear(&request->calls);
	g_strfreev(request->seed_paths);
	g_strfreev(request->ignored);
	g_strfreev(request->victims);
	g_free(request->described);
	optional_modules_free(request->modules);
	drivers_clear(&request->drivers);
	g_strfreev(request->focus_options);
	g_strfreev(request->watch_options);
	focus_free(request->focus);
	watch_request_free(request->watches);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Request, request_clear)

static bool flag_guests(const struct flag *flag, const char *value, GError **err)
{
	*(unsigned *)flag->place = 0;
	return g_str_equal(value, "auto") || flag_unsigned(flag, value, NULL) ||
	       fail(err, FAILURE_INPUT, "expected auto, or a number from 1 to %d", MAX_GUESTS);
}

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

static bool *find_described(const struct catalog *catalog)
{
	size_t count = catalog_syscall_count(catalog);
	bool *described = catalog_user_files(catalog)->len ? g_new0(bool, count + 1) : NULL;

	for (size_t i = 0; described && i < count; i++)
		described[i] = catalog_syscall(catalog, i)->from_user;
	return described;
}

/* If the user's calls are all set aside, that is why a choice of them matches nothing. */
static enum call_use *choose_calls(struct request *request, GError **err)
{
	struct calls *calls = &request->calls;
	g_autoptr(GError) cause = NULL;
	enum call_use *uses = !request->drawn_calls || calls_draw(calls, request->drawn_calls,
								  request->seed, &cause)
				      ? selection_make(calls->catalog, &calls->filter, NULL, &cause)
				      : NULL;

	request->described = find_described(calls->catalog);
	if (!uses && (!request->described ||
		      selection_check_described(calls->catalog, request->described, err)))
		g_propagate_error(err, g_steal_pointer(&cause));
	return uses;
}

static void say_supporters(const struct catalog *catalog, const enum call_use *uses)
{
	g_autoptr(GString) names = g_string_new(NULL);

	for (size_t i = 0; i < catalog_syscall_count(catalog); i++)
		if (uses[i] == CALL_SUPPORTS)
			g_string_append_printf(names, "%s%s", names->len ? ", " : "",
					       catalog_syscall(catalog, i)->name);
	if (names->len)
		command_say("to make what the chosen calls need, also using %s", names->str);
}

static void print_programs(const struct request *request, const enum call_use *uses)
{
	g_autoptr(ChoiceTable) choice_table = choice_table_new(request->calls.catalog, uses);
	struct rng rng = { request->seed };

	for (uint64_t count = 0, calls = 0;
	     !ferror(stdout) &&
	     (request->max_calls ? calls < request->max_calls : count < DRY_RUN_PROGRAMS);) {
		g_autoptr(Prog) prog = prog_generate(choice_table, &rng, PROGRAM_LENGTH);
		g_autoptr(GString) text = g_string_new(NULL);

		prog_print(prog, text);
		printf(PROG_SEPARATOR " %" PRIu64 "\n%s\n", ++count, text->str);
		calls += prog_length(prog);
	}
}

static void censor_seeds(const bool *forbidden, GPtrArray *seeds)
{
	size_t removed = 0;

	for (size_t i = seeds->len; i--;) {
		removed += selection_remove_forbidden(forbidden, seeds->pdata[i]);
		if (!prog_length(seeds->pdata[i]))
			g_ptr_array_remove_index(seeds, i);
	}
	if (removed)
		command_say("calls of the seeds that the policy rules out, and so go: %zu",
			    removed);
}

static GPtrArray *read_seeds(const struct request *request, GError **err)
{
	struct skipped skipped = { 0 };
	GPtrArray *seeds = seeds_read(request->calls.catalog,
				      (const char *const *)request->seed_paths, &skipped, err);

	if (seeds && skipped.count)
		command_say("using %u seeds; passed over %zu that this catalog cannot run (%s)",
			    seeds->len, skipped.count, skipped.first->message);
	g_clear_error(&skipped.first);
	if (seeds && request->calls.forbidden)
		censor_seeds(request->calls.forbidden, seeds);
	return seeds;
}

static bool read_steering(struct request *request, GError **err)
{
	if (request->focus_options &&
	    !(request->focus = focus_parse((const char *const *)request->focus_options, err)))
		return false;
	request->watches = watch_request_parse((const char *const *)request->watch_options, err);
	return request->watches;
}

static bool open_target(struct request *request, const enum call_use *uses, GPtrArray *seeds,
			GError **err)
{
	const struct catalog *catalog = request->calls.catalog;
	g_autofree bool *asked = calls_asked_for(&request->calls, uses, seeds);

	for (size_t i = 0; i < catalog_syscall_count(catalog); i++) {
		bool takes_path = uses[i] != CALL_UNUSED && catalog_syscall(catalog, i)->glob;

		/* A short run must not end while the user's own calls wait for the late set-up. */
		asked[i] |= uses[i] != CALL_UNUSED && request->described && request->described[i];
		request->takes_paths |= takes_path;
		request->takes_paths_now |= takes_path && (asked[i] || request->victims);
	}
	if (request->victims && !request->takes_paths)
		return fail(err, FAILURE_INPUT,
			    "-V: none of the chosen calls takes a path of the guest; add -g paths");
	if (!target_open_kernel(&request->target, err))
		return false;
	request->modules = optional_modules_plan(request->target.kernel, catalog, uses, asked);
	drivers_add_modules(&request->drivers, seeds, request->modules->now);
	request->target.optional_modules = (const char *const *)request->modules->now->pdata;
	if (!target_open(&request->target, err))
		return false;
	drivers_plan(&request->drivers, &request->target, catalog, uses, asked, seeds);
	if (request->base_paths &&
	    !(request->base =
		      base_open(request->base_paths, request->target.machine, command_say, err))) {
		g_prefix_error(err, "--base: ");
		return false;
	}
	return true;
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

/* Returns when the run is over, for whatever reason. */
static void attend(const struct request *request, struct campaign *campaign, struct status *status,
		   const sigset_t *signals, struct summary **summary)
{
	const struct timespec pause = { 0, LOOK_EVERY_US * 1000 };
	int64_t end = request->seconds ? request->started_at + request->seconds * G_TIME_SPAN_SECOND
				       : G_MAXINT64 / 2;
	int64_t save_at = 0;

	while (!g_atomic_int_get(&request->target.stop) &&
	       sigtimedwait(signals, NULL, &pause) < 0) {
		int64_t now = g_get_monotonic_time();

		if (now >= end && (campaign_wind_down(campaign) || now >= end + LONGEST_OVERRUN_US))
			return;
		if (now < save_at)
			continue;
		save_at = now + SAVE_EVERY_US - LOOK_EVERY_US / 2;
		save(campaign, summary);
		if (*summary)
			status_update(status, *summary);
	}
}

/* A crash outranks whatever else went wrong. */
static enum exit_status conclude(const struct request *request, struct campaign *campaign,
				 const struct summary *summary, GError **err)
{
	g_autoptr(GString) out = g_string_new(NULL);
	g_autoptr(GError) cause = NULL;

	if (campaign_has_begun(campaign) && campaign_unreproduced(campaign))
		command_say("crashes that still wait for a reproducer: %u; the next run with -w %s "
			    "makes them",
			    campaign_unreproduced(campaign), request->workdir);
	if ((campaign_has_begun(campaign) || campaign_crashes(campaign)) && summary)
		(request->json ? report_json : report_text)(summary, out);
	fputs(out->str, stdout);
	fflush(stdout); /* so that the cause comes last */
	if (!campaign_crashes(campaign))
		return campaign_check(campaign, err) ? EXIT_CLEAN : EXIT_INCONCLUSIVE;
	if (!campaign_check(campaign, &cause))
		command_say("%s", cause->message);
	return EXIT_FOUND;
}

static enum exit_status run_campaign(struct request *request, const GPtrArray *seeds, GError **err)
{
	g_autoptr(GHashTable) attachments = attachments_gather(
		request->target.machine, request->calls.catalog, !request->calls.no_builtin, err);
	g_autoptr(Store) store = attachments ? store_open(request->workdir, err) : NULL;
	g_autoptr(Exchange) exchange =
		store && request->sync ? exchange_open(request->sync, request->workdir, err) : NULL;

	if (!store || (request->sync && !exchange))
		return EXIT_INCONCLUSIVE;
	request->guests = request->guests ?: choose_guests(&request->target.options);

	sigset_t signals = signals_hold();
	if (request->dashboard) {
		if (!dashboard_serve(request->dashboard, request->workdir, err))
			return EXIT_INCONCLUSIVE;
		command_say("the dashboard is at %s", dashboard_url(request->dashboard));
	}
	command_say("booting Linux %s; the campaign is in %s, and the seed is %" PRIu64,
		    request->target.kernel->release, request->workdir, request->seed);
	g_autoptr(Status) status = status_new(stderr, request->seconds);
	g_autoptr(Campaign) campaign = campaign_start(&(struct campaign_spec){
		.run = { request->calls.catalog, store, request->started_at, &request->target.stop,
			 say_on_status, .say_data = &status },
		.calls = { &request->calls.filter, request->modules, request->described,
			   request->drivers.aliases },
		.seeds = seeds,
		.uses_workloads = !request->no_workloads,
		.random_seed = request->seed,
		.steering = { request->focus, request->watches },
		.machine = request->target.machine,
		.module_names = (const char *const *)request->target.module_names,
		.exchange = exchange,
		.victims = (const char *const *)request->victims,
		.takes_paths = request->takes_paths,
		.takes_paths_now = request->takes_paths_now,
		.loads_drivers = request->drivers.loads_all,
		.guests = request->guests,
		.attachments = attachments,
		.max_calls = request->max_calls,
		.ignored = (const char *const *)request->ignored,
		.base = request->base,
		.stop_on_crash = request->stop_on_crash,
		.reproduces = !request->no_repro,
	});
	g_autoptr(Summary) summary = NULL;

	attend(request, campaign, status, &signals, &summary);
	campaign_stop(campaign);
	g_clear_pointer(&request->dashboard, dashboard_free);
	g_clear_pointer(&status, status_free);
	save(campaign, &summary);
	return conclude(request, campaign, summary, err);
}

static enum exit_status run(const struct command *command, int argc, char **argv, GError **err)
{
	g_auto(Request) request = { .started_at = g_get_monotonic_time(),
				    .workdir = "trapline.out",
				    .guests = 1,
				    .seed = g_random_int(),
				    .target = TARGET_INIT };
	/* clang-format off */
	const struct flag flags[] = {
		{ "workdir", 'w', "DIR", "the campaign; the same one resumes (default trapline.out)",
		  flag_text, .place = &request.workdir },
		{ "sync", 0, "DIR", "trade programs and crashes with all who use this folder",
		  flag_text, .place = &request.sync },
		{ "time", 't', "DURATION", "such as 90s, 10m or 2h (default: until Ctrl-C)",
		  flag_duration, .place = &request.seconds },
		{ "max-calls", 'N', "N", "stop after the program that makes call number N",
		  flag_u64, .place = &request.max_calls, 1, G_MAXINT64 },
		{ "stop-on-crash", 0, NULL, "stop at the first crash, once its reproducer is made",
		  flag_switch, .place = &request.stop_on_crash },
		{ "ignore", 0, "PATTERN", "leave out crashes with this in their title",
		  flag_list, .place = &request.ignored },
		{ "base", 0, "KERNEL|FILE.ko", "the build before your change; a crash that it has too does not fail the run",
		  flag_paths, .place = &request.base_paths },
		{ "no-repro", 0, NULL, "leave reproducers to a later run",
		  flag_switch, .place = &request.no_repro },
		{ "guests", 'j', "N|auto", "guests to run at once; auto fills the cores and memory (default 1)",
		  flag_guests, .place = &request.guests, 1, MAX_GUESTS },
		{ "seed", 's', "N", "of the random choices (default: a random one)",
		  flag_u64, .place = &request.seed, 0, G_MAXUINT64 },
		{ "seeds", 0, "FILE|DIR", "programs to start from",
		  flag_paths, .place = &request.seed_paths },
		{ "no-workloads", 0, NULL, "start from no built-in programs",
		  flag_switch, .place = &request.no_workloads },
		{ "focus", 0, "GLOB|FILE[:WEIGHT]", "steer to these functions, this source file or this patch",
		  flag_paths, .place = &request.focus_options },
		{ "watch", 0, "FUNCTION:EXPR,...", "steer by these values too; or a set such as tcp, auto or none",
		  flag_texts, .place = &request.watch_options },
		FILTER_FLAGS(request.calls),
		{ "random", 'r', "N", "only N of those system calls, drawn by the seed",
		  flag_unsigned, .place = &request.drawn_calls, 1, G_MAXINT },
		{ "victims", 'V', "PATH", "of the guest's files, open only this one or those in it, and write too",
		  flag_list, .place = &request.victims },
		CATALOG_FLAGS(request.calls, request.target.options),
		TARGET_FLAGS(request.target),
		{ "dry-run", 0, NULL, "print 100 generated programs, or -N calls; start no guest",
		  flag_switch, .place = &request.dry_run },
		{ "http", 0, "[ADDR:]PORT", "serve a live dashboard, on loopback unless ADDR is given",
		  flag_text, .place = &request.http },
		{ "json", 0, NULL, "print the result as JSON", flag_switch, .place = &request.json },
		{ 0 },
	};
	/* clang-format on */

	if (!flags_parse(command, flags, argc, argv, &request.target.kernel_path, 0, 1, err) ||
	    !calls_load(&request.calls, request.target.options.arch, err))
		return EXIT_CLEAN;
	g_autofree enum call_use *uses = choose_calls(&request, err);
	g_autoptr(GPtrArray) seeds = uses ? read_seeds(&request, err) : NULL;
	if (!seeds || !read_steering(&request, err))
		return EXIT_USAGE;
	say_supporters(request.calls.catalog, uses);
	if (request.dry_run) {
		print_programs(&request, uses);
		return EXIT_CLEAN;
	}
	if (request.http && !(request.dashboard = dashboard_new(request.http, err)))
		return EXIT_USAGE;
	return open_target(&request, uses, seeds, err) ? run_campaign(&request, seeds, err)
						       : EXIT_INCONCLUSIVE;
}

const struct command command_fuzz = {
	"fuzz",
	"[KERNEL] [options]",
	"fuzz a kernel: a bzImage or vmlinuz, a build folder or a .deb",
	"  trapline fuzz -t 1m                  the build folder you are in, else Debian's kernel\n"
	"  trapline fuzz ~/linux -j 4 -g tcp    four guests on one subsystem\n"
	"  trapline fuzz ~/linux --focus my.patch --watch auto\n"
	"  trapline fuzz ~/linux --focus my.patch --base ~/linux-before\n"
	"  trapline fuzz --module my.ko --catalog my.txt -g my\n",
	run,
};
