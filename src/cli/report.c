#include "base/failure.h"
#include "cli/flags.h"
#include "cli/output.h"
#include "kernel/kernel.h"
#include "report/formats.h"

/* What the user names must be there: a slip would only show as lines that are absent. */
static bool check_places(const char *kernel, char *const *sources, GError **err)
{
	g_autoptr(Kernel) opened = kernel ? kernel_open(kernel, err) : NULL;

	if (kernel && !opened)
		return false;
	for (; sources && *sources; sources++)
		if (!g_file_test(*sources, G_FILE_TEST_IS_DIR))
			return fail(err, FAILURE_INPUT, "--source: %s is not a folder", *sources);
	return true;
}

static enum exit_status run(const struct command *command, int argc, char **argv, GError **err)
{
	g_autoptr(GPtrArray) names = g_ptr_array_new_null_terminated(0, NULL, true);
	const char *folder = "trapline.out", *output = NULL, *kernel = NULL;
	g_auto(GStrv) sources = NULL;
	int format = 0;

	for (const struct report_format *each = report_formats; each->name; each++)
		g_ptr_array_add(names, (char *)each->name);
	g_autofree char *choices = g_strjoinv(", ", (char **)names->pdata);
	const struct flag flags[] = {
		{ "format", 0, "NAME", choices, flag_choice, .place = &format,
		  .choices = (const char *const *)names->pdata },
		{ "output", 'o', "FILE", "write there, and not to stdout", flag_text,
		  .place = &output },
		{ "kernel", 0, "KERNEL",
		  "for html and lcov: the campaign's kernel, if it has moved", flag_text,
		  .place = &kernel },
		{ "source", 0, "DIR",
		  "for html and lcov: source of the kernel or a module, as built", flag_paths,
		  .place = &sources },
		{ 0 },
	};

	if (!flags_parse(command, flags, argc, argv, &folder, 0, 1, err) ||
	    !check_places(kernel, sources, err))
		return EXIT_CLEAN;
	g_autoptr(Store) store = store_open_to_read(folder, err);
	g_autoptr(Summary) summary = store ? store_summary(store, err) : NULL;
	g_autoptr(GString) text = g_string_new(NULL);
	if (!summary)
		return EXIT_USAGE;
	g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
	struct report_job job = { store, summary, kernel, sources, .warnings = warnings };
	if (!report_formats[format].write(&job, text, err) || !store_check(store, err))
		return EXIT_USAGE;
	for (size_t i = 0; i < warnings->len; i++)
		command_say("%s", (const char *)warnings->pdata[i]);
	g_autoptr(Output) out = output_open(output, err);
	if (out)
		output_write(out, text, err);
	return EXIT_CLEAN;
}

const struct command command_report = {
	"report",
	"[DIR] [options]",
	"show a campaign's figures, crashes and coverage, even while it runs",
	"  trapline report trapline.out\n"
	"  trapline report trapline.out --format html -o campaign.html\n"
	"  trapline report trapline.out --format lcov -o lines.info && genhtml -o lines "
	"lines.info\n"
	"  trapline report trapline.out --format functions | sort -k2nr | head\n"
	"  trapline report trapline.out --format pcs | addr2line -e vmlinux\n",
	run,
};
