/* The summary, for people. */
#include "base/text/plural.h"
#include "report/formats/formats.h"
#include "report/text/crashes.h"
#include "report/text/figures.h"
#include "report/text/modules.h"
#include "report/text/patch.h"
#include "report/text/steering.h"

#define UNREACHED_LISTED 30
#define FAILURES_LISTED 30
#define LARGEST_LISTED 10
#define SPANS_LISTED 30

static void list_unreached(const struct focus_count *focus, GString *out)
{
	g_autofree char *names = describe_unreached(focus, UNREACHED_LISTED, "\n  ");

	if (names)
		g_string_append_printf(
			out, "\nNever reached in the focus:\n  %s%s\n", names,
			focus->functions->len - focus->reached > UNREACHED_LISTED
				? "; `trapline report --format json` or `html` has all"
				: "");
}

static void list_largest_unreached(const struct module_count *module, GString *out)
{
	const GArray *unreached = module->unreached;

	if (unreached->len)
		g_string_append_printf(out, "\nNever reached in %s, the largest first:\n",
				       module->name);
	for (size_t i = 0; i < MIN(unreached->len, LARGEST_LISTED); i++) {
		const struct module_function *function =
			&g_array_index(unreached, struct module_function, i);
		g_autofree char *caller = describe_caller(function);

		g_string_append_printf(out, "  %s (%s bytes): %s\n", function->name,
				       figure_count(function->size).text, caller);
	}
	if (unreached->len > LARGEST_LISTED)
		g_string_append_printf(out,
				       "  and %s more; `trapline report --format json` has all\n",
				       figure_count(unreached->len - LARGEST_LISTED).text);
}

static void list_changed_lines(const struct patch_coverage *patch, GString *out)
{
	static const enum reach marks[] = { REACH_RAN, REACH_MISSED, REACH_UNSURE };

	g_string_append(out, "\nChanged lines:\n");
	for (size_t i = 0; i < patch->files->len; i++) {
		const struct patched_file *file = patch->files->pdata[i];

		g_string_append_printf(out, "  %s%s\n", file->name,
				       !file->path        ? ": " PATCH_FILE_NOT_BUILT
				       : file->spans->len ? ""
							  : ": none has code of its own");
		for (size_t j = 0; j < G_N_ELEMENTS(marks); j++) {
			g_autofree char *spans = describe_spans(file, marks[j], SPANS_LISTED);

			if (spans)
				g_string_append_printf(out, "    %-12s %s\n",
						       describe_reach(marks[j]), spans);
		}
	}
}

static void add_crash(const struct crash_count *crash, GString *out)
{
	g_autofree char *trial = describe_base_trial(crash);

	g_string_append_printf(out, "\n%s (%s time%s)\n  %s\n  %s\n", crash->title,
			       figure_count(crash->count).text, plural(crash->count), crash->dir,
			       g_file_test(crash->dir, G_FILE_TEST_IS_DIR)
				       ? figure_state(crash->state)
				       : "its folder is gone");
	if (trial)
		g_string_append_printf(out, "  %s\n", trial);
	if (crash->same_bug_as)
		g_string_append_printf(out, "  the same bug as: %s\n", crash->same_bug_as);
}

/* The titles of one bug follow each other. */
static void list_crashes(const GArray *crashes, enum crash_list list, GString *out)
{
	const struct crash_count *all = (const void *)crashes->data;
	const char *heading = crash_list_heading(list);

	for (size_t first = 0; first < crashes->len; first++) {
		for (size_t i = first; i < crashes->len; i++) {
			if ((all[i].same_bug_as ?: all[i].title) != all[first].title ||
			    crash_list_of(&all[i]) != list)
				continue;
			if (heading)
				g_string_append_printf(out, "\n%s:\n", g_steal_pointer(&heading));
			add_crash(&all[i], out);
		}
	}
}

/* A run that a crash ends while it learns has reached functions, but has no corpus to show it. */
static size_t count_modules(const struct summary *summary)
{
	return summary->blocks ? summary->modules->len : 0;
}

static void count_user_code(const struct summary *summary, const struct patch_coverage *patch,
			    GString *out)
{
	g_autofree char *focus = describe_focus(&summary->focus);
	g_autofree char *lines = patch ? describe_patch(patch) : NULL;

	for (size_t i = 0; i < count_modules(summary); i++) {
		g_autofree char *module =
			describe_module(&g_array_index(summary->modules, struct module_count, i));

		g_string_append_printf(out, "module    %s\n", module);
	}
	if (summary->focus.functions->len)
		g_string_append_printf(out, "focus     %s\n", focus);
	if (lines)
		g_string_append_printf(out, "patch     %s\n", lines);
}

static void list_watches(const GArray *watches, GString *out)
{
	if (watches->len)
		g_string_append(out, "\nWatches:\n");
	for (size_t i = 0; i < watches->len; i++) {
		const struct watch_count *watch = &g_array_index(watches, struct watch_count, i);
		g_autofree char *function = describe_watched_function(watch);
		g_autofree char *size = describe_watch_size(watch);

		g_string_append_printf(out, "  %s: %s%s%s\n", function, size,
				       watch->caps ? ". " : "", watch->caps ?: "");
	}
}

static void list_strategies(const GArray *strategies, GString *out)
{
	if (strategies && strategies->len)
		g_string_append(out, "\nEdges that this run first saw:\n");
	for (size_t i = 0; strategies && i < strategies->len; i++) {
		const struct strategy_count *count =
			&g_array_index(strategies, struct strategy_count, i);

		g_string_append_printf(out, "  %-10s %9s in %2.0f%% of the time\n", count->name,
				       figure_count(count->found).text, 100 * count->time_share);
	}
}

static void count_variants(const struct call_counts *calls, GString *out)
{
	if (calls->tried)
		g_string_append_printf(out, "variants  %s tried, of which %s never succeeded\n",
				       figure_count(calls->tried).text,
				       figure_count(calls->failures->len).text);
	if (calls->netlink_tried)
		g_string_append_printf(
			out, "netlink   %s of %s variants (%.0f%%) acknowledged without error\n",
			figure_count(calls->netlink_accepted).text,
			figure_count(calls->netlink_tried).text, figure_netlink_share(calls));
}

static void list_failures(const GArray *failures, GString *out)
{
	if (!failures || !failures->len)
		return;
	g_string_append(out, "\nNever succeeded:\n");
	for (size_t i = 0; i < MIN(failures->len, FAILURES_LISTED); i++) {
		const struct call_failure *call = &g_array_index(failures, struct call_failure, i);

		g_string_append_printf(
			out, "  %s (%s %s): %s%s%s\n", call->name, figure_count(call->tries).text,
			call->tries == 1 ? "try" : "tries", figure_error(call->error).text,
			*call->reason ? ": " : "", call->reason);
	}
	if (failures->len > FAILURES_LISTED)
		g_string_append_printf(
			out, "  and %u more; `trapline report --format json` or `html` has all\n",
			failures->len - FAILURES_LISTED);
}

static void write_summary(const struct report_job *job, bool lists_failures, GString *out)
{
	g_autoptr(PatchCoverage) patch = patch_coverage_new(job, NULL);
	const struct summary *summary = job->summary;
	const struct run_stats *run = &summary->run;

	if (*summary->kernel)
		g_string_append_printf(out, "Linux %s, %s, coverage: %s\n", summary->kernel,
				       summary->accel, summary->coverage);
	g_string_append_printf(out,
			       "last run  %s programs in %s (%s a second)\n"
			       "calls     %s, of which %.0f%% succeeded, in %s system calls\n"
			       "coverage  %s\n",
			       figure_count(run->programs).text, figure_duration(run->seconds).text,
			       figure_count(figure_rate(run)).text, figure_count(run->calls).text,
			       figure_success(run), figure_count(run->syscalls_succeeded).text,
			       figure_coverage(summary).text);
	count_variants(&summary->calls, out);
	count_user_code(summary, patch, out);
	if (summary->watches->len)
		g_string_append_printf(out, "states    %s\n", figure_count(summary->states).text);
	g_string_append_printf(out,
			       "corpus    %s programs\n"
			       "restarts  %s\n"
			       "crashes   %u\n",
			       figure_count(summary->corpus).text,
			       figure_count(run->guest_restarts).text, summary->crashes->len);
	list_strategies(summary->strategies, out);
	if (lists_failures)
		list_failures(summary->calls.failures, out);
	/* Crashes come last, where a terminal still shows them. */
	for (size_t i = 0; i < count_modules(summary); i++)
		list_largest_unreached(&g_array_index(summary->modules, struct module_count, i),
				       out);
	list_unreached(&summary->focus, out);
	if (patch && !patch->problem)
		list_changed_lines(patch, out);
	list_watches(summary->watches, out);
	for (enum crash_list list = 0; list < CRASH_LIST_COUNT; list++)
		list_crashes(summary->crashes, list, out);
}

void report_text(const struct summary *summary, GString *out)
{
	write_summary(&(struct report_job){ summary->store, .summary = summary }, false, out);
}

bool report_write_text(const struct report_job *job, GString *out, G_GNUC_UNUSED GError **err)
{
	write_summary(job, true, out);
	return true;
}
