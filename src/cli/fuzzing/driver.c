#include "cli/fuzzing/driver.h"

#include "base/failure.h"
#include "base/folder.h"
#include "cli/fuzzing/stage.h"
#include "prog/import/convert.h"
#include "prog/select/described.h"
#include "prog/text/text.h"
#include "repro/setup/attachments.h"

#define FIRST_LEARNING_US (45 * G_TIME_SPAN_SECOND)
#define FIRST_LEARNING_SHARE 4  /* at most one part in so many of the run */
#define LATER_LEARNING_SHARE 16 /* of the time so far, and no more than the first */
#define FIRST_PAUSE_US (2 * G_TIME_SPAN_MINUTE)
#define SHORTEST_STAGE_US (90 * G_TIME_SPAN_SECOND) /* a shorter one is not worth a pause */

/* The catalog with what was last learned is the request's, once there is one. */
struct driver_run {
	struct request *request;
	struct catalog *base; /* without it */
	char *file_name, *description;
	bool chooses_calls; /* as the user did not */
	GPtrArray *seeds;
	struct stage stage;
};
typedef struct driver_run DriverRun;

static void driver_run_clear(struct driver_run *run)
{
	stage_clear(&run->stage);
	g_clear_pointer(&run->seeds, g_ptr_array_unref);
	g_clear_pointer(&run->request->learning.learner, learner_free);
	if (run->base != run->request->calls.catalog)
		catalog_free(run->base);
	g_free(run->description);
	g_free(run->file_name);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(DriverRun, driver_run_clear)

static GPtrArray *new_programs(void)
{
	return g_ptr_array_new_with_free_func((GDestroyNotify)prog_free);
}

/* Adds what each of the user's @choices takes of the catalog. Others may name learned calls. */
static void add_uses(const struct calls *calls, char **choices, bool are_groups,
		     enum call_use *uses)
{
	for (char **choice = choices; choice && *choice; choice++) {
		const char *one[] = { *choice, NULL };
		struct call_filter filter = { are_groups ? NULL : one,
					      .groups = are_groups ? one : NULL };
		g_autofree enum call_use *its = selection_make(calls->catalog, &filter, NULL, NULL);

		for (size_t i = 0; its && i < catalog_syscall_count(calls->catalog); i++)
			uses[i] = MAX(uses[i], its[i]);
	}
}

static bool open_target(struct request *request, GError **err)
{
	const struct calls *calls = &request->calls;
	g_autofree enum call_use *uses =
		g_new0(enum call_use, catalog_syscall_count(calls->catalog) + 1);
	g_autoptr(GPtrArray) seeds = new_programs();

	if (request->dry_run)
		return fail(
			err, FAILURE_INPUT,
			"--dry-run starts no guest, so it cannot learn a driver; give --catalog "
			"what `trapline describe` writes");
	add_uses(calls, calls->chosen, false, uses);
	add_uses(calls, calls->groups, true, uses);
	if (!learning_find_code(&request->learning, &request->target, err))
		return false;
	focus_free(request->focus);
	return (request->focus = learning_focus(&request->learning, request->focus_options, err)) &&
	       request_open_target(request, uses, seeds, err);
}

struct reading {
	const struct catalog *catalog;
	GPtrArray *programs, *texts;
};

static void read_program(const struct store_program *stored, void *data)
{
	const struct reading *reading = data;
	struct prog *prog = prog_parse(reading->catalog, stored->text, NULL);

	if (!prog)
		return;
	g_ptr_array_add(reading->programs, prog);
	g_ptr_array_add(reading->texts, g_strdup(stored->text));
}

/* Stores the description, and in the same commit gives the @stored programs its words. */
static bool save_description(const struct driver_run *run, const struct reading *stored,
			     GError **err)
{
	const struct request *request = run->request;

	for (size_t i = 0; i < stored->programs->len; i++) {
		g_autoptr(Prog) prog =
			prog_convert(stored->programs->pdata[i], request->calls.catalog);
		g_autoptr(GString) text = g_string_new(NULL);

		if (!prog)
			continue;
		prog_print(prog, text);
		store_replace_program(request->store, stored->texts->pdata[i], text->str);
	}
	store_set_learned(request->store, request->learning.name, run->description);
	return store_commit(request->store, err) &&
	       folder_write(request->workdir, run->file_name, run->description,
			    strlen(run->description), err);
}

/* The catalog's calls for a device's kind run on the driver, and need no module of their own. */
static void plan_no_modules(struct request *request)
{
	const size_t count = catalog_syscall_count(request->calls.catalog);
	g_autofree enum call_use *uses = g_new0(enum call_use, count);
	g_autofree bool *urgent = g_new0(bool, count);

	optional_modules_free(request->modules);
	request->modules =
		optional_modules_plan(request->target.kernel, request->calls.catalog, uses, urgent);
	memset(request->modules->absent, false, count);
}

/* Makes the request's calls and seeds those of what has been learned. */
static bool adopt(struct driver_run *run, const struct reading *stored, GError **err)
{
	struct request *request = run->request;
	struct calls *calls = &request->calls;
	G_GNUC_UNUSED g_autoptr(Catalog) old = calls->catalog == run->base ? NULL : calls->catalog;
	g_autofree char *summary = learner_summary(request->learning.learner);
	g_autofree char *before = run->description;

	stage_clear(&run->stage);
	g_clear_pointer(&run->seeds, g_ptr_array_unref);
	run->description = learner_description(request->learning.learner);
	calls->learned = (struct catalog_source){ run->file_name, run->description };
	if (!calls_load(calls, request->target.options.arch, err) ||
	    !save_description(run, stored, err))
		return false;
	if (!before)
		command_say("learned %s", summary);
	if (run->chooses_calls) {
		g_strfreev(calls->chosen);
		calls->chosen = described_calls(calls->catalog);
		calls->filter.calls = (const char *const *)calls->chosen;
	}

	g_autofree enum call_use *uses = request_choose_calls(request, err);
	if (!uses || !(run->seeds = before ? new_programs() : request_read_seeds(request, err)))
		return false;
	plan_no_modules(request);
	learner_add_seeds(request->learning.learner, calls->catalog, run->seeds);
	for (size_t i = run->seeds->len; i--;)
		if (!selection_allows(uses, run->seeds->pdata[i]) &&
		    (before || !request->seed_paths))
			g_ptr_array_remove_index(run->seeds, i);
	return true;
}

/* The campaign's catalog as it was stored, or NULL. */
static struct catalog *load_earlier(const struct driver_run *run)
{
	const struct request *request = run->request;
	g_autofree char *text = store_learned(request->store, request->learning.name);
	g_autoptr(GError) cause = NULL;
	struct catalog *catalog =
		text ? catalog_load_with(request->target.options.arch, !request->calls.no_builtin,
					 (const char *const *)request->calls.paths,
					 &(struct catalog_source){ run->file_name, text }, &cause)
		     : NULL;

	if (cause)
		command_say("learning anew, since what was learned does not fit this catalog: %s",
			    cause->message);
	return catalog;
}

static gboolean has_hits(void *title G_GNUC_UNUSED, void *hits, void *data G_GNUC_UNUSED)
{
	return hits != NULL;
}

/* For a run that ends while it learns. */
static enum exit_status conclude_early(const struct request *request, GError *cause, GError **err)
{
	if (!g_hash_table_find(request->hits, has_hits, NULL)) {
		g_propagate_error(err, cause);
		return EXIT_INCONCLUSIVE;
	}

	g_autoptr(Summary) summary = store_summary(request->store, NULL);
	stage_print_summary(request, summary);
	command_say("%s", cause->message);
	g_error_free(cause);
	return EXIT_FOUND;
}

/* Learns from the stored programs too, which are in the words of @catalog if that is not NULL. */
static bool learn(struct driver_run *run, const struct catalog *catalog, int64_t us, GError **err)
{
	struct request *request = run->request;
	g_autoptr(GPtrArray) programs = new_programs();
	g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
	struct reading stored = { catalog, programs, texts };

	if (catalog)
		store_each_program(request->store, read_program, &stored);
	if (!learning_run(&request->learning, &request->target, &request->signals, programs,
			  g_get_monotonic_time() + MIN(us, FIRST_LEARNING_US), err))
		return false;
	if (g_atomic_int_get(&request->target.stop))
		return fail(err, FAILURE_CANCELLED, "stopped while it was learning the driver");
	return adopt(run, &stored, err);
}

static enum exit_status run_stages(struct driver_run *run, GError **err)
{
	struct request *request = run->request;
	const int64_t last_pause = stage_end_of_run(request) - SHORTEST_STAGE_US;

	for (int64_t age = FIRST_PAUSE_US;; age *= 2) {
		const int64_t pause_at = request->started_at + age;
		const uint64_t crashes = learner_crashes(request->learning.learner);
		GError *cause = NULL;

		if (!stage_run(&run->stage, request, run->seeds,
			       pause_at <= last_pause ? pause_at : G_MAXINT64, err))
			return EXIT_INCONCLUSIVE;
		if (!run->stage.has_paused)
			return stage_conclude(&run->stage, request, err);
		g_atomic_int_set(&request->target.stop, 0);
		command_say("pausing to learn from what has been reached");
		if (learn(run, request->calls.catalog, age / LATER_LEARNING_SHARE, &cause))
			continue;
		if (!run->stage.campaign || cause->code != FAILURE_CANCELLED ||
		    learner_crashes(request->learning.learner) > crashes)
			return conclude_early(request, cause, err);
		g_error_free(cause);
		return stage_conclude(&run->stage, request, err);
	}
}

enum exit_status driver_fuzz(struct request *request, GError **err)
{
	g_auto(DriverRun) run = { request, request->calls.catalog,
				  .chooses_calls =
					  !request->calls.chosen && !request->calls.groups };
	GError *cause = NULL;

	if (!open_target(request, err) || !stage_prepare(request, err))
		return EXIT_USAGE;
	run.file_name = g_strconcat(request->learning.name, ATTACHMENTS_LEARNED, NULL);

	g_autoptr(Catalog) earlier = load_earlier(&run);
	command_say("learning %s", request->learning.name);
	learning_begin(
		&request->learning, &request->target, &request->calls,
		(struct learner_spec){ .store = &request->store,
				       .hits = request->hits,
				       .ignored = (const char *const *)request->ignored,
				       .stops_at_crash = request->stop_on_crash && !request->base,
				       .random_seed = request->seed },
		earlier);
	if (!learn(&run, earlier,
		   (stage_end_of_run(request) - request->started_at) / FIRST_LEARNING_SHARE,
		   &cause))
		return conclude_early(request, cause, err);
	return run_stages(&run, err);
}
