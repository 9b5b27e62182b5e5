#include "report/coverage/patch.h"

struct reading {
	struct patch_coverage *patch;
	const struct linemap *map;

	/* Of the last line. */
	struct patched_file *file;
	const GArray *marks; /* those of its file in the map, or NULL */
	bool span_is_open;
};

static void free_file(void *data)
{
	struct patched_file *file = data;

	g_free(file->name);
	g_free(file->path);
	g_array_unref(file->lines);
	g_array_unref(file->spans);
	g_free(file);
}

static void begin_file(struct reading *reading, const char *name)
{
	reading->file = g_new(struct patched_file, 1);
	*reading->file = (struct patched_file){
		.name = g_strdup(name),
		.lines = g_array_new(false, false, sizeof(struct patched_line)),
		.spans = g_array_new(false, false, sizeof(struct patched_span)),
	};
	reading->marks = NULL;
	g_ptr_array_add(reading->patch->files, reading->file);
}

static void find_marks(struct reading *reading, const char *path)
{
	const GPtrArray *files = reading->map->files;

	g_free(reading->file->path);
	reading->file->path = g_strdup(path);
	reading->marks = NULL;
	for (size_t i = 0; path && i < files->len; i++)
		if (g_str_equal(((const struct linemap_file *)files->pdata[i])->path, path))
			reading->marks = ((const struct linemap_file *)files->pdata[i])->lines;
}

static void add_to_spans(struct reading *reading, struct patched_line line)
{
	const GArray *lines = reading->file->lines;
	GArray *spans = reading->file->spans;

	if (!lines->len ||
	    g_array_index(lines, struct patched_line, lines->len - 1).number + 1 != line.number)
		reading->span_is_open = false;
	if (line.reach == REACH_UNMEASURED)
		return;
	struct patched_span *span =
		reading->span_is_open ? &g_array_index(spans, struct patched_span, spans->len - 1)
				      : NULL;

	if (span && span->reach == line.reach)
		span->last = line.number;
	else
		g_array_append_val(spans,
				   ((struct patched_span){ line.number, line.number, line.reach }));
	reading->span_is_open = true;
}

static void add_line(const struct changed_line *changed, void *data)
{
	struct reading *reading = data;
	struct patched_line line = { changed->number, REACH_UNMEASURED };

	if (!reading->file || !g_str_equal(reading->file->name, changed->file))
		begin_file(reading, changed->file);
	if (g_strcmp0(reading->file->path, changed->path))
		find_marks(reading, changed->path);
	reading->patch->is_applied &= changed->is_applied;
	if (!line.number)
		return;
	if (reading->marks && line.number < reading->marks->len)
		line.reach = g_array_index(reading->marks, uint8_t, line.number);
	add_to_spans(reading, line);
	g_array_append_val(reading->file->lines, line);
	reading->patch->lines += line.reach != REACH_UNMEASURED;
	reading->patch->reached += line.reach == REACH_RAN;
}

struct patch_coverage *patch_coverage_new(const struct report_job *job, const struct linemap *map)
{
	if (!store_has_patch(job->store))
		return NULL;
	g_autoptr(Linemap) own =
		map ? NULL : linemap_new_for_patch(job->store, job->kernel, job->stop);
	struct reading reading = { g_new(struct patch_coverage, 1), .map = map ?: own };

	*reading.patch = (struct patch_coverage){ g_ptr_array_new_with_free_func(free_file),
						  .is_applied = true,
						  .problem = g_strdup(reading.map->patch_note) };
	store_each_changed_line(job->store, add_line, &reading);
	return reading.patch;
}

void patch_coverage_free(struct patch_coverage *patch)
{
	if (!patch)
		return;
	g_ptr_array_unref(patch->files);
	g_free(patch->problem);
	g_free(patch);
}
