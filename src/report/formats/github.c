/* The crashes, and the changed lines that did not run, as annotations of a GitHub workflow. */
#include "base/text/markup.h"
#include "report/formats/formats.h"
#include "report/text/crashes.h"
#include "report/text/figures.h"
#include "report/text/modules.h"
#include "report/text/patch.h"

#define TITLE "trapline: "
#define MISSED "No program reached this changed code"

static void annotate_crash(const struct crash_count *crash, GString *out)
{
	g_autofree char *title = g_strconcat(TITLE, crash->title, NULL);
	g_autofree char *folder = g_filename_display_basename(crash->dir);
	g_autofree char *trial = describe_base_trial(crash);
	const char *label = crash_list_label(crash_list_of(crash));
	g_autoptr(GString) message = g_string_new(crash->title);

	g_string_append_printf(message, "\n%s", figure_state(crash->state));
	if (!crash->is_of_last_run)
		g_string_append(message, "; the last run did not hit it");
	if (label)
		g_string_append_printf(message, "; %s", label);
	if (trial)
		g_string_append_printf(message, "; %s", trial);
	g_string_append_printf(message, "\nSee " STORE_CRASHES "/%s in the campaign.", folder);
	markup_append_annotation(out,
				 &(struct annotation){ crash->on_base == ANSWER_YES ? "notice"
						       : crash->is_of_last_run      ? "error"
										    : "warning",
						       .title = title, .message = message->str });
}

static void annotate_file(const struct patched_file *file, const char *if_missed, GString *out)
{
	if (!file->path)
		markup_append_annotation(
			out, &(struct annotation){
				     "warning", file->name, .title = TITLE PATCH_FILE_NOT_BUILT,
				     .message = "The kernel and modules that were fuzzed have no "
						"code from this file." });
	for (size_t i = 0; i < file->spans->len; i++) {
		const struct patched_span *span =
			&g_array_index(file->spans, struct patched_span, i);
		g_autofree char *title = g_strconcat(TITLE, describe_reach(span->reach), NULL);
		bool is_missed = span->reach == REACH_MISSED;

		if (span->reach != REACH_RAN)
			markup_append_annotation(
				out, &(struct annotation){
					     is_missed ? "warning" : "notice", file->name,
					     span->first, span->last, title,
					     is_missed ? if_missed
						       : "The coverage does not show whether this "
							 "changed code ran." });
	}
}

bool report_write_github(const struct report_job *job, GString *out, G_GNUC_UNUSED GError **err)
{
	g_autoptr(PatchCoverage) patch = patch_coverage_new(job, NULL);
	g_autofree char *verdict = patch ? describe_patch(patch) : NULL;
	const struct summary *summary = job->summary;

	/* GitHub shows only the first few of each level, so the totals go first. */
	if (patch)
		markup_append_annotation(
			out, &(struct annotation){ patch->problem || !patch->is_applied ? "warning"
											: "notice",
						   .title = TITLE "patch", .message = verdict });
	for (size_t i = 0; i < summary->modules->len; i++) {
		g_autofree char *reached =
			describe_module(&g_array_index(summary->modules, struct module_count, i));

		markup_append_annotation(out,
					 &(struct annotation){ "notice", .title = TITLE "module",
							       .message = reached });
	}
	for (size_t i = 0; i < summary->crashes->len; i++)
		annotate_crash(&g_array_index(summary->crashes, struct crash_count, i), out);
	for (size_t i = 0; patch && i < patch->files->len; i++)
		annotate_file(patch->files->pdata[i],
			      summary->crashes->len ? MISSED ", unless on the way to a crash."
						    : MISSED ".",
			      out);
	return true;
}
