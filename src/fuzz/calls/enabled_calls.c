#include "fuzz/calls/enabled_calls.h"

#include "base/failure.h"
#include "fuzz/calls/detection.h"
#include "fuzz/calls/devices.h"

#include <string.h>

#define MAX_NAMED 4
#define ADVICE ". Check the kernel's config, --module and --sandbox"

struct enabled_calls {
	struct run *run;
	const struct catalog *catalog;
	struct call_choice choice;
	struct paths *paths; /* or NULL */
	bool has_optional_modules;

	/* By a call's index. */
	enum call_use *wanted;   /* by the user */
	enum call_use *eventual; /* after the late set-up */
	enum call_use *uses;     /* NULL until the first detection ends, */
	enum call_use *old_uses; /* and this until the second */
	enum call_use *tested;   /* by the current detection */
	bool *lacking;

	struct devices *devices;
	struct detection *detection; /* NULL between two */
};

static size_t count_of(const struct enabled_calls *calls)
{
	return catalog_syscall_count(calls->catalog);
}

static bool waits(const struct enabled_calls *calls, size_t index)
{
	return (catalog_syscall(calls->catalog, index)->glob && !calls->paths) ||
	       (calls->choice.modules->postponed[index] && !calls->has_optional_modules);
}

static bool has_no_path(const struct enabled_calls *calls, size_t index)
{
	const char *glob = catalog_syscall(calls->catalog, index)->glob;

	return glob && calls->paths && !paths_matching(calls->paths, glob)->len;
}

static void start_detection(struct enabled_calls *calls)
{
	for (size_t i = 0; i < count_of(calls); i++) {
		bool is_new = !calls->uses || calls->uses[i] == CALL_UNUSED;

		calls->lacking[i] |= calls->choice.modules->absent[i] || has_no_path(calls, i);
		calls->tested[i] = is_new && !waits(calls, i) && !calls->lacking[i]
					   ? calls->wanted[i]
					   : CALL_UNUSED;
	}
	calls->detection = detection_new(calls->catalog, calls->tested);
}

static bool fail_all_lacking(const struct enabled_calls *calls, GError **err)
{
	g_autofree bool *chosen = g_new0(bool, count_of(calls) + 1);
	g_autofree bool *none = g_new0(bool, count_of(calls) + 1);

	for (size_t i = 0; i < count_of(calls); i++)
		chosen[i] = calls->wanted[i] == CALL_CHOSEN;

	g_autofree char *causes = devices_why_none(
		calls->devices, &(struct devices_question){ chosen, none, calls->lacking });
	return fail(err, FAILURE_CANNOT_RUN, "no call is left to generate: %s" ADVICE,
		    causes ?: DEVICES_UNKNOWN_CAUSE);
}

static bool end_detection(struct enabled_calls *calls, GError **err)
{
	const bool *missing = detection_missing(calls->detection);
	g_autofree bool *excluded = g_new0(bool, count_of(calls) + 1);

	for (size_t i = 0; i < count_of(calls); i++) {
		calls->lacking[i] |= missing[i];
		excluded[i] = calls->lacking[i] || waits(calls, i);
	}
	g_clear_pointer(&calls->detection, detection_free);

	enum call_use *uses = selection_make(calls->catalog, calls->choice.filter, excluded, NULL);
	if (!uses)
		return fail_all_lacking(calls, err);
	g_free(calls->eventual);
	calls->eventual =
		selection_make(calls->catalog, calls->choice.filter, calls->lacking, NULL);
	calls->old_uses = calls->uses;
	calls->uses = uses;
	return true;
}

struct enabled_calls *enabled_calls_new(struct run *run, const struct call_choice *choice,
					struct paths *paths, GError **err)
{
	const struct catalog *catalog = run->catalog;
	struct enabled_calls *calls = g_new(struct enabled_calls, 1);

	*calls = (struct enabled_calls){
		.run = run,
		.catalog = catalog,
		.choice = *choice,
		.paths = paths,
		.wanted = selection_make(catalog, choice->filter, NULL, err),
		.devices = devices_new(catalog),
		.tested = g_new0(enum call_use, catalog_syscall_count(catalog)),
		.lacking = g_new0(bool, catalog_syscall_count(catalog)),
	};
	if (calls->wanted)
		start_detection(calls);
	/* With nothing to test there is nothing to run either, and end_detection() says so. */
	if (calls->wanted && (!detection_missing(calls->detection) || end_detection(calls, err)))
		return calls;
	enabled_calls_free(calls);
	return NULL;
}

void enabled_calls_free(struct enabled_calls *calls)
{
	if (!calls)
		return;
	devices_free(calls->devices);
	detection_free(calls->detection);
	paths_free(calls->paths);
	g_free(calls->wanted);
	g_free(calls->eventual);
	g_free(calls->uses);
	g_free(calls->old_uses);
	g_free(calls->tested);
	g_free(calls->lacking);
	g_free(calls);
}

void enabled_calls_add_postponed(struct enabled_calls *calls, struct paths *paths)
{
	calls->has_optional_modules = true;
	calls->paths = paths ?: calls->paths;
	start_detection(calls);
}

bool enabled_calls_are_detecting(const struct enabled_calls *calls)
{
	return calls->detection;
}

struct job *enabled_calls_next_job(struct enabled_calls *calls)
{
	return calls->detection ? detection_next(calls->detection) : NULL;
}

static void say_counts(const struct enabled_calls *calls)
{
	g_autoptr(GString) names = g_string_new(NULL), line = g_string_new(NULL);
	size_t left_out = 0, waiting = 0;

	for (size_t i = 0; i < count_of(calls); i++) {
		if (calls->wanted[i] != CALL_CHOSEN || calls->uses[i] != CALL_UNUSED)
			continue;
		if (calls->eventual[i] != CALL_UNUSED)
			waiting++;
		else if (left_out++ < MAX_NAMED)
			g_string_append_printf(names, "%s%s", names->len ? ", " : "",
					       catalog_syscall(calls->catalog, i)->name);
	}
	g_string_printf(line, "using %zu calls", enabled_calls_count(calls));
	if (waiting)
		g_string_append_printf(
			line,
			"; after a minute, up to %zu more that need modules or the guest's paths",
			waiting);
	if (left_out)
		g_string_append_printf(line, "; left out %zu that this kernel lacks (%s%s)",
				       left_out, names->str, left_out > MAX_NAMED ? ", ..." : "");
	run_say(calls->run, "%s", line->str);
}

bool enabled_calls_finish_job(struct enabled_calls *calls, const struct job *job)
{
	g_autoptr(GError) error = NULL;

	detection_finish(calls->detection, job);
	if (!detection_missing(calls->detection))
		return false;
	if (!end_detection(calls, &error)) {
		run_fail(calls->run, g_steal_pointer(&error));
		return false;
	}
	say_counts(calls);
	if (!calls->old_uses && !enabled_calls_check_described(calls, &error))
		run_say(calls->run, "so far, %s", error->message);
	return true;
}

void enabled_calls_see(struct enabled_calls *calls, const struct job *job)
{
	devices_see(calls->devices, job);
}

bool enabled_calls_check_described(const struct enabled_calls *calls, GError **err)
{
	const bool *described = calls->choice.described;

	if (!described)
		return true;

	size_t count = count_of(calls);
	g_autofree bool *asked = g_new0(bool, count + 1), *in_use = g_new0(bool, count + 1);
	const GPtrArray *set_aside = catalog_set_aside(calls->catalog);

	if (!selection_check_described(calls->catalog, described, err))
		return false;
	for (size_t i = 0; calls->uses && i < count; i++) {
		in_use[i] = calls->uses[i] != CALL_UNUSED || calls->eventual[i] != CALL_UNUSED;
		asked[i] = described[i] &&
			   (calls->wanted[i] != CALL_UNUSED || devices_has_seen(calls->devices, i));
	}
	/* The user chose other calls. */
	if (!memchr(asked, true, count))
		return true;

	g_autofree char *causes = devices_why_none(
		calls->devices, &(struct devices_question){ asked, in_use, calls->lacking });
	return !causes || fail(err, FAILURE_CANNOT_RUN,
			       "no call of your descriptions got its device: %s%s%s%s" ADVICE,
			       causes, set_aside->len ? "; " : "",
			       set_aside->len ? (const char *)set_aside->pdata[0] : "",
			       set_aside->len ? " is set aside" : "");
}

size_t enabled_calls_count(const struct enabled_calls *calls)
{
	size_t used = 0;

	for (size_t i = 0; i < count_of(calls); i++)
		used += calls->uses[i] != CALL_UNUSED;
	return used;
}

const enum call_use *enabled_calls_uses(const struct enabled_calls *calls)
{
	return calls->uses;
}

struct choice_table *enabled_calls_new_choice_table(const struct enabled_calls *calls)
{
	struct choice_table *table = choice_table_new(calls->catalog, calls->uses);

	choice_table_set_paths(table, calls->paths);
	choice_table_set_aliases(table, calls->choice.aliases);
	return table;
}

enum admission enabled_calls_admission(const struct enabled_calls *calls, const struct prog *prog)
{
	if (!prog)
		return ADMISSION_NEVER;
	if (calls->old_uses && selection_allows(calls->old_uses, prog))
		return ADMISSION_OLD;
	if (selection_allows(calls->uses, prog))
		return ADMISSION_NEW;
	return selection_allows(calls->eventual, prog) ? ADMISSION_LATER : ADMISSION_NEVER;
}
