/* Coverage as a tracefile for genhtml and the like. A count is 1 or 0: hits are not counted. */
#include "base/failure.h"
#include "base/text/plural.h"
#include "base/text/printable.h"
#include "report/coverage/source.h"
#include "report/formats/formats.h"

/* Files that share a trouble. */
struct trouble {
	unsigned count;
	const char *example;
};

static void write_functions(GTree *functions, GString *out)
{
	unsigned entered = 0;

	for (GTreeNode *node = g_tree_node_first(functions); node; node = g_tree_node_next(node)) {
		const struct linemap_function *function = g_tree_node_value(node);
		g_autofree char *name = g_strcanon(
			g_strdup(function->name), G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "$", '_');

		g_string_append_printf(out, "FN:%u,%s\nFNDA:%d,%s\n", function->line, name,
				       function->blocks > 0, name);
		entered += function->blocks > 0;
	}
	g_string_append_printf(out, "FNF:%d\nFNH:%u\n", g_tree_nnodes(functions), entered);
}

static void write_file(const struct linemap_file *file, const char *path, GString *out)
{
	g_autofree char *shown = printable_line(path);

	g_string_append_printf(out, "TN:\nSF:%s\n", shown);
	write_functions(file->functions, out);
	for (unsigned line = 1; line < file->lines->len; line++) {
		enum reach reach = g_array_index(file->lines, uint8_t, line);

		if (reach == REACH_RAN || reach == REACH_MISSED)
			g_string_append_printf(out, "DA:%u,%d\n", line, reach == REACH_RAN);
	}
	g_string_append_printf(out, "LF:%u\nLH:%u\nend_of_record\n", file->ran + file->missed,
			       file->ran);
}

static void warn(GPtrArray *warnings, const struct trouble *trouble, const char *what)
{
	if (trouble->count)
		g_ptr_array_add(warnings,
				g_strdup_printf("%s (%u file%s in all): %s", trouble->example,
						trouble->count, plural(trouble->count), what));
}

bool report_write_lcov(const struct report_job *job, GString *out, GError **err)
{
	g_autoptr(Linemap) map = linemap_new(job->store, job->kernel, NULL);
	struct trouble absent = { 0 }, changed = { 0 };
	size_t before = out->len;

	for (size_t i = 0; i < map->files->len; i++) {
		const struct linemap_file *file = map->files->pdata[i];
		bool is_changed;
		g_autofree char *path = source_find(file, job->sources, &is_changed);
		struct trouble *trouble = is_changed ? &changed : &absent;

		if (!path && !trouble->count++)
			trouble->example = file->name;
		/* genhtml would put the marks beside the wrong lines. */
		if (!is_changed && file->ran + file->missed)
			write_file(file, path ?: file->path, out);
	}
	warn(map->notes, &changed,
	     "left out, as it is newer than the build; give the folder of the source as it was "
	     "with "
	     "--source");
	warn(map->notes, &absent,
	     "the source is not here; give its folder with --source, or use genhtml --no-source");
	if (out->len > before) {
		for (size_t i = 0; job->warnings && i < map->notes->len; i++)
			g_ptr_array_add(job->warnings, g_strdup(map->notes->pdata[i]));
		return true;
	}
	g_ptr_array_add(map->notes, g_strdup("--format functions and --format html need no DWARF"));
	g_ptr_array_add(map->notes, NULL);
	g_autofree char *reasons = g_strjoinv("\n  ", (char **)map->notes->pdata);
	return fail(err, FAILURE_INPUT, "lcov needs source lines, and no block has any:\n  %s",
		    reasons);
}
