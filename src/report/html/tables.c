#include "report/html/tables.h"

#include "base/text/printable.h"
#include "report/coverage/source.h"
#include "report/text/figures.h"
#include "report/text/steering.h"

#include <string.h>

#define SOURCE_MIB 8
/* Of a kernel's file, only this many lines are shown on each side of one that ran. */
#define CONTEXT 12

static void add_call(const struct store_call *call, void *rows)
{
	json_array_append_new(rows, json_pack("[sIIss]", call->name, (json_int_t)call->ran,
					      (json_int_t)call->succeeded,
					      figure_error(call->error).text, call->reason));
}

json_t *tables_calls(struct store *store)
{
	json_t *rows = json_array();

	store_each_call(store, add_call, rows);
	return rows;
}

static json_t *lines_that_are(const struct linemap_file *file, enum reach reach)
{
	json_t *numbers = json_array();

	for (unsigned line = 1; line < file->lines->len; line++)
		if (g_array_index(file->lines, uint8_t, line) == reach)
			json_array_append_new(numbers, json_integer(line));
	return numbers;
}

static bool is_shown(const struct linemap_file *file, unsigned line)
{
	for (unsigned near = MAX(line, CONTEXT) - CONTEXT;
	     !file->module && near < MIN(line + CONTEXT + 1, file->lines->len); near++)
		if (g_array_index(file->lines, uint8_t, near) == REACH_RAN)
			return true;
	return file->module;
}

/* NULL if @text is too short to be the file. Adds the bytes that it took to @size. */
static json_t *stretches_of(const struct linemap_file *file, const char *text, size_t length,
			    size_t *size)
{
	json_auto_t *stretches = json_array();
	const char *at = text, *end = text + length;
	unsigned line = 1;

	while (at < end) {
		const char *start = at;
		unsigned first = line;
		bool shown = is_shown(file, line);

		for (; at < end && is_shown(file, line) == shown; line++)
			at = (memchr(at, '\n', end - at) ?: end - 1) + 1;
		if (!shown)
			continue;
		g_autofree char *clean = printable_new(start, at - start - (at[-1] == '\n'));
		json_array_append_new(stretches, json_pack("[is]", first, clean));
		*size += at - start;
	}
	return line >= file->lines->len ? json_incref(stretches) : NULL;
}

/* Returns why there is no source, or NULL. */
static const char *add_source(json_t *row, const struct linemap_file *file, char *const *folders,
			      size_t *used)
{
	bool changed;
	g_autofree char *path = source_find(file, folders, &changed), *text = NULL;
	size_t length, size = 0;

	if (changed)
		return "The source is newer than the build. Give its folder, as it was, to "
		       "trapline report --source.";
	if (!path || !g_file_get_contents(path, &text, &length, NULL))
		return "The source is not at hand. Give its folder to trapline report --source.";
	json_auto_t *stretches = stretches_of(file, text, length, &size);
	if (!stretches)
		return "The source at hand is too short to be the one that was built.";
	if (*used + size > SOURCE_MIB << 20)
		return "A page holds at most " G_STRINGIFY(
			SOURCE_MIB) " MiB of source. For all of "
				    "it, use --format lcov and genhtml.";
	*used += size;
	json_object_set(row, "source", stretches);
	return NULL;
}

static void add_functions(json_t *rows, GTree *functions, int file)
{
	for (GTreeNode *node = g_tree_node_first(functions); node; node = g_tree_node_next(node)) {
		const struct linemap_function *function = g_tree_node_value(node);

		json_array_append_new(rows, json_pack("[siiIs]", function->name, file,
						      function->line, (json_int_t)function->blocks,
						      function->module ?: ""));
	}
}

/* The order in which files get their share of the page. */
static int compare_priority(const void *a, const void *b)
{
	const struct linemap_file *x = *(void *const *)a, *y = *(void *const *)b;

	return (!x->module - !y->module) ?: (int)y->ran - (int)x->ran;
}

static json_t *focus_table(const struct focus_count *focus)
{
	if (!focus->functions->len)
		return json_null();
	g_autofree char *covered = describe_focus(focus);
	json_t *rows = json_array();

	for (size_t i = 0; i < focus->functions->len; i++) {
		const struct focus_function *function =
			&g_array_index(focus->functions, struct focus_function, i);

		json_array_append_new(
			rows, json_pack("[ssIIo?]", function->name, function->module ?: "",
					(json_int_t)function->weight, (json_int_t)function->blocks,
					focus->has_points ? json_integer(function->points) : NULL));
	}
	return json_pack("{ss so}", "covered", covered, "functions", rows);
}

json_t *tables_coverage(const struct report_job *job)
{
	g_autoptr(Linemap) map = linemap_new(job->store, job->kernel, job->stop);
	json_t *notes = json_array(), *files = json_array(), *functions = json_array();
	size_t used = 0;

	for (size_t i = 0; i < map->notes->len; i++)
		json_array_append_new(notes, json_string(map->notes->pdata[i]));
	g_ptr_array_sort(map->files, compare_priority);
	for (size_t i = 0; i < map->files->len && !(job->stop && g_atomic_int_get(job->stop));
	     i++) {
		const struct linemap_file *file = map->files->pdata[i];
		json_t *row = json_pack("{ss ss so so so}", "name", file->name, "module",
					file->module ?: "", "ran", lines_that_are(file, REACH_RAN),
					"missed", lines_that_are(file, REACH_MISSED), "unsure",
					lines_that_are(file, REACH_UNSURE));
		const char *why = add_source(row, file, job->sources, &used);

		if (why)
			json_object_set_new(row, "why", json_string(why));
		json_array_append_new(files, row);
		add_functions(functions, file->functions, i);
	}
	add_functions(functions, map->unplaced, -1);
	return json_pack("{sI so so so so}", "blocks", (json_int_t)job->summary->blocks, "notes",
			 notes, "files", files, "functions", functions, "focus",
			 focus_table(&job->summary->focus));
}
