#include "report/formats/formats.h"

#include "base/order.h"
#include "base/plural.h"
#include "report/formats/lcov.h"
#include "report/html/page.h"
#include "report/text/figures.h"
#include "report/text/steering.h"

#include <inttypes.h>
#include <jansson.h>

#define UNREACHED_LISTED 30

static void list_unreached(const struct focus_count *focus, GString *out)
{
	g_autofree char *names = aim_unreached(focus, UNREACHED_LISTED, "\n  ");

	if (names)
		g_string_append_printf(
			out, "\nNever reached in the focus:\n  %s%s\n", names,
			focus->functions->len - focus->reached > UNREACHED_LISTED
				? "; `trapline report --format json` or `html` has all"
				: "");
}

static void list_watches(const GArray *watches, GString *out)
{
	if (watches->len)
		g_string_append(out, "\nWatches:\n");
	for (size_t i = 0; i < watches->len; i++) {
		const struct watch_count *watch = &g_array_index(watches, struct watch_count, i);
		g_autofree char *function = aim_watched_function(watch);
		g_autofree char *size = aim_watch_size(watch);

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

void report_text(const struct summary *summary, GString *out)
{
	const struct run_stats *run = &summary->run;

	if (*summary->kernel)
		g_string_append_printf(out, "Linux %s, %s, coverage: %s\n", summary->kernel,
				       summary->accel, summary->coverage);
	g_string_append_printf(out,
			       "last run  %s programs in %s (%s a second)\n"
			       "calls     %s, of which %.0f%% succeeded, in %s system calls\n"
			       "coverage  %s blocks, %s edges\n",
			       figure_count(run->programs).text, figure_duration(run->seconds).text,
			       figure_count(figure_rate(run)).text, figure_count(run->calls).text,
			       figure_success(run), figure_count(run->syscalls_succeeded).text,
			       figure_count(summary->blocks).text,
			       figure_count(summary->edges).text);
	if (summary->focus.functions->len) {
		g_autofree char *covered = aim_focus_covered(&summary->focus);

		g_string_append_printf(out, "focus     %s\n", covered);
	}
	if (summary->watches->len)
		g_string_append_printf(out, "states    %s\n", figure_count(summary->states).text);
	g_string_append_printf(out,
			       "corpus    %s programs\n"
			       "restarts  %s\n"
			       "crashes   %u\n",
			       figure_count(summary->corpus).text,
			       figure_count(run->guest_restarts).text, summary->crashes->len);
	list_strategies(summary->strategies, out);
	/* Crashes come last, where a terminal still shows them. */
	list_unreached(&summary->focus, out);
	list_watches(summary->watches, out);
	for (size_t i = 0; i < summary->crashes->len; i++) {
		const struct crash_count *crash =
			&g_array_index(summary->crashes, struct crash_count, i);

		g_string_append_printf(
			out, "\n%s (%s time%s)\n  %s\n  %s\n", crash->title,
			figure_count(crash->count).text, plural(crash->count), crash->dir,
			g_file_test(crash->dir, G_FILE_TEST_IS_DIR) ? figure_state(crash->state)
								    : "its folder is gone");
	}
}

static json_t *crashes_as_json(const GArray *crashes)
{
	json_t *list = json_array();

	for (size_t i = 0; i < crashes->len; i++) {
		const struct crash_count *crash = &g_array_index(crashes, struct crash_count, i);
		g_autofree char *dir = g_utf8_make_valid(crash->dir, -1);

		json_array_append_new(list,
				      json_pack("{ss sI ss sb ss}", "title", crash->title, "count",
						(json_int_t)crash->count, "dir", dir, "reproduced",
						crash->state == CRASH_REPRODUCED, "state",
						figure_state(crash->state)));
	}
	return list;
}

static json_t *focus_as_json(const struct focus_count *focus)
{
	if (!focus->functions->len)
		return json_null();
	json_t *unreached = json_array();

	for (size_t i = 0; i < focus->functions->len; i++) {
		const struct focus_function *function =
			&g_array_index(focus->functions, struct focus_function, i);

		if (!function->blocks)
			json_array_append_new(unreached, json_string(function->name));
	}
	return json_pack("{sI sI sI so? so}", "functions", (json_int_t)focus->functions->len,
			 "functions_reached", (json_int_t)focus->reached, "blocks",
			 (json_int_t)focus->blocks, "points",
			 focus->has_points ? json_integer(focus->points) : NULL, "unreached",
			 unreached);
}

static json_t *watches_as_json(const GArray *watches)
{
	json_t *list = json_array();

	for (size_t i = 0; i < watches->len; i++) {
		const struct watch_count *watch = &g_array_index(watches, struct watch_count, i);

		json_array_append_new(list, json_pack("{ss sI sI sb}", "watch", watch->text,
						      "states", (json_int_t)watch->states, "steps",
						      (json_int_t)watch->steps, "capped",
						      watch->caps != NULL));
	}
	return list;
}

static json_t *strategies_as_json(const GArray *strategies)
{
	json_t *list = json_array();

	for (size_t i = 0; i < strategies->len; i++) {
		const struct strategy_count *count =
			&g_array_index(strategies, struct strategy_count, i);

		json_array_append_new(list, json_pack("{ss sI sf}", "name", count->name, "edges",
						      (json_int_t)count->found, "time_share",
						      count->time_share));
	}
	return list;
}

void report_json(const struct summary *summary, GString *out)
{
	const struct run_stats *run = &summary->run;
	const struct {
		const char *key;
		json_t *value;
	} members[] = {
		{ "kernel", json_string(summary->kernel) },
		{ "accel", json_string(summary->accel) },
		{ "coverage", json_string(summary->coverage) },
		{ "seconds", json_real(run->seconds) },
		{ "seconds_to_first_program", json_real(run->seconds_to_first_program) },
		{ "programs", json_integer(run->programs) },
		{ "calls", json_integer(run->calls) },
		{ "calls_succeeded", json_integer(run->calls_succeeded) },
		{ "syscalls_succeeded", json_integer(run->syscalls_succeeded) },
		{ "waiting", json_real(run->waiting) },
		{ "blocks", json_integer(summary->blocks) },
		{ "edges", json_integer(summary->edges) },
		{ "states", json_integer(summary->states) },
		{ "corpus", json_integer(summary->corpus) },
		{ "guest_restarts", json_integer(run->guest_restarts) },
		{ "crashes", crashes_as_json(summary->crashes) },
		{ "focus", focus_as_json(&summary->focus) },
		{ "watches", watches_as_json(summary->watches) },
	};
	json_auto_t *object = json_object();

	for (size_t i = 0; i < G_N_ELEMENTS(members); i++)
		json_object_set_new(object, members[i].key, members[i].value);
	if (summary->strategies) {
		json_object_set_new(object, "strategies", strategies_as_json(summary->strategies));
		json_object_set_new(object, "restart_seconds", json_real(summary->restart_seconds));
	}
	g_autofree char *text = json_dumps(object, JSON_INDENT(2) | JSON_REAL_PRECISION(9));
	g_string_append_printf(out, "%s\n", text);
}

static bool write_text(const struct report_job *job, GString *out, G_GNUC_UNUSED GError **err)
{
	report_text(job->summary, out);
	return true;
}

bool report_write_json(const struct report_job *job, GString *out, G_GNUC_UNUSED GError **err)
{
	report_json(job->summary, out);
	return true;
}

static void count_block(const struct store_block *block, void *counts)
{
	const char *name = block->function ? block->function : "?";
	size_t count = GPOINTER_TO_SIZE(g_tree_lookup(counts, name));

	g_tree_insert(counts, g_strdup(name), GSIZE_TO_POINTER(count + 1));
}

static bool write_functions(const struct report_job *job, GString *out, G_GNUC_UNUSED GError **err)
{
	g_autoptr(GTree) counts = g_tree_new_full(order_keys, NULL, g_free, NULL);

	store_each_block(job->store, count_block, counts);
	for (GTreeNode *node = g_tree_node_first(counts); node; node = g_tree_node_next(node))
		g_string_append_printf(out, "%s\t%zu\n", (const char *)g_tree_node_key(node),
				       GPOINTER_TO_SIZE(g_tree_node_value(node)));
	return true;
}

static void print_address(const struct store_block *block, void *out)
{
	g_string_append_printf(out, "0x%016" PRIx64 "\n", block->address);
}

static bool write_pcs(const struct report_job *job, GString *out, G_GNUC_UNUSED GError **err)
{
	store_each_block(job->store, print_address, out);
	return true;
}

const struct report_format report_formats[] = {
	{ "text", write_text }, { "json", report_write_json }, { "functions", write_functions },
	{ "pcs", write_pcs },   { "html", page_write },        { "lcov", lcov_write },
	{ NULL, NULL },
};
