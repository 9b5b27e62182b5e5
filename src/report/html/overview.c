#include "report/html/overview.h"

#include "base/text/markup.h"
#include "crash/folder/names.h"
#include "report/html/chart.h"
#include "report/text/crashes.h"
#include "report/text/figures.h"
#include "report/text/modules.h"

#define MOST_CRASHES 1000
#define MOST_UNREACHED 100
#define FILES_MIB 4 /* of all crashes together */

static const struct crash_file {
	const char *name, *caption;
	size_t most;
	bool from_end, open;
} crash_files[] = {
	{ CRASH_FILE_REPORT, "Report", 64 << 10, .open = true },
	{ CRASH_FILE_REPRO_PROG, "Reproducer", 32 << 10, .open = true },
	{ CRASH_FILE_REPRO_C, "Reproducer in C", 64 << 10, .open = false },
	{ CRASH_FILE_REPRO_LOG, "What was tried", 16 << 10, .from_end = true },
	{ CRASH_FILE_POST_MORTEM, "Each worker's last calls", 16 << 10, .open = false },
	{ CRASH_FILE_RECENT, "Recent programs", 8 << 10, .from_end = true },
	{ CRASH_FILE_CONSOLE, "Console", 16 << 10, .from_end = true },
};

/* Takes @detail. */
static void write_figure(GString *out, const char *name, uint64_t count, char *detail)
{
	markup_append(out,
		      "<div class=\"figure\"><span>%s</span><b "
		      "id=\"figure-%s\">%s</b><small>%s</small></div>",
		      name, name, figure_count(count).text, detail);
	g_free(detail);
}

static void write_figures(const struct summary *summary, GString *out)
{
	const struct run_stats *run = &summary->run;
	unsigned reproduced = 0;

	for (size_t i = 0; i < summary->crashes->len; i++)
		reproduced += g_array_index(summary->crashes, struct crash_count, i).state ==
			      CRASH_REPRODUCED;
	if (*summary->kernel)
		markup_append(
			out,
			"<section id=\"top\"><h1>Linux %s</h1><p class=\"quiet\">%s, coverage: %s. "
			"Programs and calls are those of the latest run, %s long.</p>",
			summary->kernel, summary->accel, summary->coverage,
			figure_duration(run->seconds).text);
	else
		markup_append(out, "<section id=\"top\"><h1>No guest has started yet</h1><p></p>");
	markup_append(out, "<div class=\"figures\">");
	write_figure(out, "crashes", summary->crashes->len,
		     g_strdup_printf("%u reproduced", reproduced));
	write_figure(out, "blocks", summary->blocks,
		     summary->edges > summary->blocks
			     ? g_strdup_printf("%s edges", figure_count(summary->edges).text)
			     : g_strdup("of the kernel's code"));
	if (summary->focus.functions->len)
		write_figure(out, "focus", summary->focus.reached,
			     g_strdup_printf("reached, of %s",
					     figure_count(summary->focus.functions->len).text));
	if (summary->watches->len)
		write_figure(out, "states", summary->states,
			     g_strdup_printf("in %u watch%s", summary->watches->len,
					     summary->watches->len == 1 ? "" : "es"));
	write_figure(out, "corpus", summary->corpus, g_strdup("programs kept"));
	write_figure(out, "programs", run->programs,
		     g_strdup_printf("%s a second", figure_count(figure_rate(run)).text));
	write_figure(out, "calls", run->calls,
		     g_strdup_printf("%.0f%% succeeded", figure_success(run)));
	if (summary->calls.netlink_tried)
		write_figure(out, "netlink", summary->calls.netlink_tried,
			     g_strdup_printf("variants, %.0f%% acknowledged",
					     figure_netlink_share(&summary->calls)));
	write_figure(out, "restarts", run->guest_restarts, g_strdup("of guests"));
	markup_append(out, "</div></section>\n");
}

/* Appends to @out, if the crash has the file. */
static void write_file(struct store *store, const struct crash_count *crash,
		       const struct crash_file *file, GString *out, size_t *used)
{
	size_t most = *used < FILES_MIB << 20 ? file->most : 0, before = out->len;
	uint64_t size;
	g_autofree char *text =
		store_crash_file(store, crash, file->name, most, file->from_end, &size);

	if (!text)
		return;
	markup_append(out, "<details data-key=\"%s\"%s><summary>%s <code>%s</code>", file->name,
		      file->open ? " open" : "", file->caption, file->name);
	if (!most)
		markup_append(out, " <small>left out: a page holds %d MiB of such files</small>",
			      FILES_MIB);
	else if (size > most)
		markup_append(out, " <small>the %s %zu KiB of %s bytes</small>",
			      file->from_end ? "last" : "first", most >> 10,
			      figure_count(size).text);
	markup_append(out, "</summary><pre>\n%s</pre></details>", text);
	*used += out->len - before;
}

static void write_crash(const struct crash_count *crash, size_t index, const GString *files,
			GString *out)
{
	g_autofree char *folder = g_filename_display_basename(crash->dir);
	g_autofree char *trial = describe_base_trial(crash);

	markup_append(
		out,
		"<details class=\"crash\" data-key=\"%zu\"><summary><b>%s</b>"
		"<span class=\"state state-%d\">%s</span><span class=\"count\">%s×</span></summary>"
		"<p class=\"quiet\">In <code>crashes/%s</code>%s%s%s%s</p>",
		index, crash->title, crash->state, figure_state(crash->state),
		figure_count(crash->count).text, folder, trial ? "; " : "", trial ?: "",
		crash->same_bug_as ? "; the same bug as: " : "", crash->same_bug_as ?: "");
	g_string_append_printf(out, "%s</details>\n", files->str);
}

static void free_string(void *string)
{
	g_string_free(string, true);
}

static void write_list(const GArray *crashes, const GPtrArray *files, enum crash_list list,
		       GString *out)
{
	g_autoptr(GString) rows = g_string_new(NULL);

	for (size_t i = 0; i < files->len; i++) {
		const struct crash_count *crash = &g_array_index(crashes, struct crash_count, i);

		if (crash_list_of(crash) == list)
			write_crash(crash, i, files->pdata[i], rows);
	}
	if (!rows->len && list != CRASHES_OWN)
		return;
	if (!rows->len)
		markup_append(rows, "<p class=\"note\">None%s.</p>",
			      files->len ? " but those below" : "");
	markup_append(out, "<div data-key=\"%d\"><h2>%s</h2>", list,
		      crash_list_heading(list) ?: "Crashes");
	g_string_append_printf(out, "<div class=\"card\">%s</div></div>", rows->str);
}

static void write_crashes(struct store *store, const GArray *crashes, GString *out)
{
	const struct crash_count *each = (const struct crash_count *)crashes->data;
	size_t shown = MIN(crashes->len, MOST_CRASHES), used = 0;
	g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func(free_string);

	while (files->len < shown)
		g_ptr_array_add(files, g_string_new(NULL));
	/* By kind, so that no crash loses its report to the console of another. */
	for (size_t kind = 0; kind < G_N_ELEMENTS(crash_files); kind++)
		for (size_t i = 0; i < shown; i++)
			write_file(store, &each[i], &crash_files[kind], files->pdata[i], &used);

	markup_append(out, "<section id=\"crashes\">");
	for (enum crash_list list = 0; list < CRASH_LIST_COUNT; list++)
		write_list(crashes, files, list, out);
	if (shown < crashes->len)
		markup_append(
			out,
			"<p class=\"note\">These are the first %zu. The text report has all.</p>",
			shown);
	markup_append(out, "</section>\n");
}

static void write_module(const struct module_count *module, GString *out)
{
	g_autofree char *reached = describe_module(module);
	const GArray *unreached = module->unreached;

	markup_append(out, "<h2>Module %s</h2>", reached);
	if (!unreached->len)
		return;
	markup_append(out, "<div class=\"card rows\"><table><thead><tr><th>Never reached</th>"
			   "<th class=\"number\">Bytes</th><th>Nearest reached caller</th></tr>"
			   "</thead><tbody>");
	for (size_t i = 0; i < MIN(unreached->len, MOST_UNREACHED); i++) {
		const struct module_function *function =
			&g_array_index(unreached, struct module_function, i);
		g_autofree char *caller = describe_caller(function);

		markup_append(out, "<tr><td>%s</td><td class=\"number\">%s</td><td>%s</td></tr>",
			      function->name, figure_count(function->size).text, caller);
	}
	markup_append(out, "</tbody></table>");
	if (unreached->len > MOST_UNREACHED)
		markup_append(out,
			      "<p class=\"note\">These are the largest %d. The JSON has all.</p>",
			      MOST_UNREACHED);
	markup_append(out, "</div>");
}

void overview_write(struct store *store, const struct summary *summary, GString *out)
{
	write_figures(summary, out);
	markup_append(
		out, "<section id=\"progress\"><h2>Blocks over time <small>all runs; a dashed line "
		     "is a resume</small></h2><div class=\"card\">");
	chart_write(store, out);
	markup_append(out, "</div></section>\n");
	write_crashes(store, summary->crashes, out);
	markup_append(out, "<section id=\"modules\">");
	for (size_t i = 0; i < summary->modules->len; i++)
		write_module(&g_array_index(summary->modules, struct module_count, i), out);
	markup_append(out, "</section>\n");
}
