#include "report/html/tables.h"

#include "base/text/printable.h"
#include "report/coverage/source.h"
#include "report/text/figures.h"
#include "report/text/patch.h"
#include "report/text/steering.h"

#include <stdlib.h>
#include <string.h>

#define SOURCE_MIB 8
/* Of a kernel's file, only this many lines are shown around one that ran or changed. */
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

/* What the patch changes in @file, or NULL. */
static const struct patched_file *changes_in(const struct patch_coverage *patch,
					     const struct linemap_file *file)
{
	for (size_t i = 0; patch && i < patch->files->len; i++)
		if (!g_strcmp0(((const struct patched_file *)patch->files->pdata[i])->path,
			       file->path))
			return patch->files->pdata[i];
	return NULL;
}

static int compare_with_context(const void *key, const void *item)
{
	int64_t distance =
		(int64_t) * (const unsigned *)key - ((const struct patched_line *)item)->number;

	return (distance > CONTEXT) - (distance < -CONTEXT);
}

static bool is_shown(const struct linemap_file *file, const struct patched_file *changes,
		     unsigned line)
{
	for (unsigned near = MAX(line, CONTEXT) - CONTEXT;
	     !file->module && near < MIN(line + CONTEXT + 1, file->lines->len); near++)
		if (g_array_index(file->lines, uint8_t, near) == REACH_RAN)
			return true;
	return file->module || (changes && changes->lines->len &&
				bsearch(&line, changes->lines->data, changes->lines->len,
					sizeof(struct patched_line), compare_with_context));
}

/* NULL if @text is too short to be the file. Adds the bytes that it took to @size. */
static json_t *stretches_of(const struct linemap_file *file, const struct patched_file *changes,
			    const char *text, size_t length, size_t *size)
{
	json_auto_t *stretches = json_array();
	const char *at = text, *end = text + length;
	unsigned line = 1;

	while (at < end) {
		const char *start = at;
		unsigned first = line;
		bool shown = is_shown(file, changes, line);

		for (; at < end && is_shown(file, changes, line) == shown; line++)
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
static const char *add_source(json_t *row, const struct linemap_file *file,
			      const struct patched_file *changes, char *const *folders,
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
	json_auto_t *stretches = stretches_of(file, changes, text, length, &size);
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
static int compare_priority(const void *a, const void *b, void *patch)
{
	const struct linemap_file *x = *(void *const *)a, *y = *(void *const *)b;
	int by_patch = !changes_in(patch, x) - !changes_in(patch, y);

	return by_patch ?: (!x->module - !y->module) ?: (int)y->ran - (int)x->ran;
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
			rows, json_pack("[ssIIo?b]", function->name, function->module ?: "",
					(json_int_t)function->weight, (json_int_t)function->blocks,
					focus->has_points ? json_integer(function->points) : NULL,
					function->was_seen));
	}
	return json_pack("{ss so}", "covered", covered, "functions", rows);
}

static json_t *changed_lines(const struct patched_file *changes)
{
	json_t *numbers = json_array();

	for (size_t i = 0; i < changes->lines->len; i++)
		json_array_append_new(
			numbers,
			json_integer(g_array_index(changes->lines, struct patched_line, i).number));
	return numbers;
}

static void add_spans(json_t *rows, const struct patched_file *file, const struct linemap *map)
{
	static const char *const marks[] = {
		[REACH_RAN] = "ran", [REACH_MISSED] = "missed", [REACH_UNSURE] = "unsure"
	};
	int index = (int)map->files->len - 1;

	while (index >= 0 &&
	       g_strcmp0(((struct linemap_file *)map->files->pdata[index])->path, file->path))
		index--;
	if (!file->path)
		json_array_append_new(rows, json_pack("[siiiss]", file->name, -1, 0, 0, "missed",
						      PATCH_FILE_NOT_BUILT));
	for (size_t i = 0; i < file->spans->len; i++) {
		const struct patched_span *span =
			&g_array_index(file->spans, struct patched_span, i);

		json_array_append_new(rows, json_pack("[siiiss]", file->name, index, span->first,
						      span->last, marks[span->reach],
						      describe_reach(span->reach)));
	}
}

static json_t *patch_table(const struct patch_coverage *patch, const struct linemap *map)
{
	if (!patch)
		return json_null();
	g_autofree char *covered = describe_patch(patch);
	json_t *rows = json_array();

	for (size_t i = 0; i < patch->files->len; i++)
		add_spans(rows, patch->files->pdata[i], map);
	return json_pack("{ss so}", "covered", covered, "spans", rows);
}

json_t *tables_coverage(const struct report_job *job)
{
	g_autoptr(Linemap) map = linemap_new(job->store, job->kernel, job->stop);
	g_autoptr(PatchCoverage) patch = patch_coverage_new(job, map);
	json_t *notes = json_array(), *files = json_array(), *functions = json_array();
	size_t used = 0;

	for (size_t i = 0; i < map->notes->len; i++)
		json_array_append_new(notes, json_string(map->notes->pdata[i]));
	g_ptr_array_sort_with_data(map->files, compare_priority, patch);
	for (size_t i = 0; i < map->files->len && !(job->stop && g_atomic_int_get(job->stop));
	     i++) {
		const struct linemap_file *file = map->files->pdata[i];
		json_t *row = json_pack("{ss ss so so so}", "name", file->name, "module",
					file->module ?: "", "ran", lines_that_are(file, REACH_RAN),
					"missed", lines_that_are(file, REACH_MISSED), "unsure",
					lines_that_are(file, REACH_UNSURE));
		const struct patched_file *changes = changes_in(patch, file);
		const char *why = add_source(row, file, changes, job->sources, &used);

		if (changes)
			json_object_set_new(row, "changed", changed_lines(changes));
		if (why)
			json_object_set_new(row, "why", json_string(why));
		json_array_append_new(files, row);
		add_functions(functions, file->functions, i);
	}
	add_functions(functions, map->unplaced, -1);
	return json_pack("{sI so so so so so}", "blocks", (json_int_t)job->summary->blocks, "notes",
			 notes, "files", files, "functions", functions, "focus",
			 focus_table(&job->summary->focus), "patch", patch_table(patch, map));
}
