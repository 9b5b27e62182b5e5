#include "cli/common/flags.h"
#include "report/formats/formats.h"
#include "store/sync/merging.h"

#include <stdio.h>

static bool open_sources(const char *const *operands, GPtrArray *sources, GError **err)
{
	g_autofree char *into = realpath(operands[0], NULL);

	for (size_t i = 1; operands[i]; i++) {
		g_autofree char *from = realpath(operands[i], NULL);

		/* As `merge all *` gives on its second use. */
		if (into && !g_strcmp0(into, from)) {
			g_ptr_array_add(sources, NULL);
			continue;
		}
		struct store *source = store_open_to_read(operands[i], err);
		if (!source)
			return false;
		g_ptr_array_add(sources, source);
	}
	return true;
}

static enum exit_status run(const struct command *command, int argc, char **argv, GError **err)
{
	g_autofree const char **operands = g_new0(const char *, argc);
	g_autoptr(GPtrArray) sources = g_ptr_array_new_with_free_func((GDestroyNotify)store_free);
	bool json = false;
	const struct flag flags[] = {
		{ "json", 0, NULL, "print the result as JSON", flag_switch, .place = &json },
		{ 0 },
	};

	if (!flags_parse(command, flags, argc, argv, operands, 2, argc - 1, err))
		return EXIT_CLEAN;

	g_autoptr(Store) store =
		open_sources(operands, sources, err) ? store_open(operands[0], err) : NULL;
	for (size_t i = 0; store && i < sources->len; i++) {
		bool with_coverage = true;

		if (sources->pdata[i] &&
		    !store_merge(store, sources->pdata[i], &with_coverage, err))
			return EXIT_INCONCLUSIVE;
		if (!with_coverage)
			command_say("%s has another kernel, or a focus or a watch; the next run "
				    "measures its programs",
				    operands[i + 1]);
	}

	g_autoptr(Summary) summary =
		store && store_commit(store, err) ? store_summary(store, err) : NULL;
	g_autoptr(GString) out = g_string_new(NULL);
	if (summary) {
		store_summarise_calls(store, summary);
		(json ? report_json : report_text)(summary, out);
	}
	fputs(out->str, stdout);
	return EXIT_CLEAN;
}

const struct command command_merge = {
	"merge",
	"INTO_DIR FROM_DIR... [--json]",
	"add the programs and crashes of some campaigns to another",
	"  trapline merge all node-*          all is made if there is none\n"
	"  trapline report all --format html -o all.html\n",
	run,
};
