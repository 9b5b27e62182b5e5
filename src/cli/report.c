#include "base/failure.h"
#include "cli/flags.h"
#include "report/formats.h"

#include <errno.h>
#include <stdio.h>

/* Opened as it is, so that it may be a pipe or a device. */
static void write_out(const char *path, const GString *text, GError **err)
{
	FILE *file = path ? fopen(path, "we") : stdout;
	bool written = file && fwrite(text->str, 1, text->len, file) == text->len;

	if (path && (!file || fclose(file) || !written))
		g_set_error(err, FAILURE, FAILURE_CANNOT_RUN, "cannot write %s: %s", path,
			    g_strerror(errno));
}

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
	if (store_check(store, err))
		write_out(output, text, err);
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
