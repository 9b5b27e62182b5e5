#include "cli/flags.h"
#include "cli/output.h"
#include "report/formats.h"

static enum exit_status run(const struct command *command, int argc, char **argv, GError **err)
{
	g_autoptr(GPtrArray) names = g_ptr_array_new_null_terminated(0, NULL, true);
	const char *folder = "trapline.out", *output = NULL;
	int format = 0;

	for (const struct report_format *each = report_formats; each->name; each++)
		g_ptr_array_add(names, (char *)each->name);
	g_autofree char *choices = g_strjoinv(", ", (char **)names->pdata);
	const struct flag flags[] = {
		{ "format", 0, "NAME", choices, flag_choice, .place = &format,
		  .choices = (const char *const *)names->pdata },
		{ "output", 'o', "FILE", "write there, and not to stdout", flag_text,
		  .place = &output },
		{ 0 },
	};

	if (!flags_parse(command, flags, argc, argv, &folder, 0, 1, err))
		return EXIT_CLEAN;
	g_autoptr(Store) store = store_open_to_read(folder, err);
	g_autoptr(Summary) summary = store ? store_summary(store, err) : NULL;
	g_autoptr(GString) text = g_string_new(NULL);
	if (!summary)
		return EXIT_USAGE;
	report_formats[format].write(store, summary, text);
	g_autoptr(Output) out = store_check(store, err) ? output_open(output, err) : NULL;
	if (out)
		output_write(out, text, err);
	return EXIT_CLEAN;
}

const struct command command_report = {
	"report",
	"[DIR] [options]",
	"show a campaign's figures, crashes and coverage, even while it runs",
	"  trapline report trapline.out\n"
	"  trapline report trapline.out --format functions | sort -k2nr | head\n"
	"  trapline report trapline.out --format pcs | addr2line -e vmlinux\n",
	run,
};
