#include "focus/changes.h"

#include "base/failure.h"
#include "base/textfile.h"
#include "focus/files.h"
#include "focus/fit.h"

#include <sys/stat.h>

#define LARGEST_SOURCE (32 << 20)

struct job {
	struct code *code;
	const struct patch *patch;
	unsigned weight;
	GArray *lines;
	GPtrArray *absent, *codeless, *unchecked; /* paths of the patch's files */
	unsigned hunks, unapplied;
	bool chose;
};

/* A line of the file, and the function that has code from it. */
struct row {
	int line;
	struct code_function *function; /* NULL where a function is defined */
};

struct listing {
	const struct code *code;
	const struct files_use *use;
	GArray *rows;
};

static void list_row(uint64_t start, G_GNUC_UNUSED uint64_t end, const struct source_line *line,
		     void *data)
{
	struct listing *listing = data;

	if (line->path != listing->use->path)
		return;
	struct row row = { (int)line->line,
			   code_at_address(listing->code, listing->use->binary, start) };
	if (row.function)
		g_array_append_val(listing->rows, row);
}

static int compare_rows(const void *a, const void *b)
{
	const struct row *x = a, *y = b;

	return x->line != y->line ? (x->line > y->line) * 2 - 1 : !y->function - !x->function;
}

/* By line, so that each definition is followed by the rows of all the function's copies. */
static GArray *list_rows(const struct code *code, const struct files_use *use)
{
	struct listing listing = { code, use, g_array_new(false, false, sizeof(struct row)) };

	debuginfo_walk(use->binary->info, use->unit, list_row, &listing);
	if (!listing.rows->len)
		return listing.rows;
	g_autoptr(GArray) definitions = debuginfo_unit_definitions(use->binary->info, use->unit);
	for (size_t i = 0; i < definitions->len; i++) {
		const struct source_line *line = &g_array_index(definitions, struct source_line, i);

		if (line->path == use->path)
			g_array_append_val(listing.rows, ((struct row){ (int)line->line, NULL }));
	}
	g_array_sort(listing.rows, compare_rows);
	return listing.rows;
}

static bool is_changed(const GArray *spans, int first, int last)
{
	for (size_t i = 0; i < spans->len; i++)
		if (g_array_index(spans, struct fit_span, i).first <= last &&
		    g_array_index(spans, struct fit_span, i).last >= first)
			return true;
	return false;
}

/* A changed line may have no code of its own, so the whole function around it is followed. */
static bool choose_in_unit(struct job *job, const struct files_use *use, const GArray *spans)
{
	g_autoptr(GArray) list = list_rows(job->code, use);
	const struct row *rows = (const struct row *)list->data;
	bool chose = false;

	for (size_t first = 0, end; first < list->len; first = end) {
		/* Assembly has no definitions, so there each row stands alone. */
		for (end = first + 1;
		     !rows[first].function && end < list->len && rows[end].function;)
			end++;
		if (!is_changed(spans, rows[first].line, rows[end - 1].line))
			continue;
		for (size_t i = first + !rows[first].function; i < end; i++) {
			code_choose(rows[i].function, use->binary, job->weight);
			chose = true;
		}
	}
	return chose;
}

/* Where the compiler found the file, or beside the module, or in the kernel's build folder. */
static char *find_source(const struct files_use *use)
{
	g_autofree char *home = g_path_get_dirname(use->binary->path);
	const char *folders[] = { use->binary->module ? "." : "../../../source", "../../.." };

	if (*use->path == '/' && g_file_test(use->path, G_FILE_TEST_IS_REGULAR))
		return g_strdup(use->path);
	for (size_t i = 0; i < (use->binary->module ? 1 : G_N_ELEMENTS(folders)); i++) {
		g_autofree char *path = g_build_filename(home, folders[i], use->file, NULL);

		if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
			return g_steal_pointer(&path);
	}
	return NULL;
}

static bool is_newer(const char *path, const char *than)
{
	struct stat a, b;

	return !stat(path, &a) && !stat(than, &b) && a.st_mtime > b.st_mtime;
}

/* In a series, the patch that the source shows stands for those that rewrite the same lines. */
static bool has_stand_in(const struct job *job, size_t index)
{
	struct patch_file **files = (struct patch_file **)job->patch->files->pdata;

	for (size_t i = job->unapplied ? 0 : index; i < job->patch->files->len; i++)
		if (i != index && g_str_equal(files[i]->path, files[index]->path))
			return true;
	return false;
}

/* @use is NULL if the build lacks the file. */
static void list_lines(struct job *job, const struct patch_file *file, const struct files_use *use,
		       const struct patch_hunk *hunk, struct fit fit)
{
	g_autoptr(GArray) numbers = fit_changed_lines(hunk, fit);
	struct changed_line line = { file->path, use ? use->path : NULL,
				     use ? use->binary->module : NULL, 0, fit.is_applied };

	for (size_t i = 0; i < MAX(numbers->len, 1); i++) {
		line.number = numbers->len ? g_array_index(numbers, int, i) : 0;
		g_array_append_val(job->lines, line);
	}
}

/* The changed lines of the patch's file @index, as they are numbered in the build. */
static GArray *find_spans(struct job *job, size_t index, const struct files_use *use, GError **err)
{
	const struct patch_file *file = job->patch->files->pdata[index];
	g_autoptr(GArray) spans = g_array_new(false, false, sizeof(struct fit_span));
	g_autofree char *path = find_source(use);
	g_autofree char *text = path ? textfile_read(path, LARGEST_SOURCE, NULL) : NULL;
	g_autoptr(GArray) source = text ? fit_digest(text) : NULL;
	struct fit fit = { .is_applied = true };

	if (!source)
		g_ptr_array_add(job->unchecked, file->path);
	for (size_t i = 0; i < file->hunks->len; i++) {
		const struct patch_hunk *hunk = &g_array_index(file->hunks, struct patch_hunk, i);

		if (!source || fit_hunk(source, hunk, &fit)) {
			fit_add_spans(hunk, fit, spans);
			list_lines(job, file, use, hunk, fit);
			job->hunks++;
			job->unapplied += !fit.is_applied;
		} else if (!has_stand_in(job, index)) {
			return fail_null(err, FAILURE_INPUT,
					 "line %u: the patch does not fit, for %s has neither this "
					 "hunk's old text nor its new; rebase the patch onto that "
					 "source, apply it and rebuild",
					 hunk->header_line, path);
		}
	}
	if (source && is_newer(path, use->binary->path))
		return fail_null(err, FAILURE_INPUT,
				 "%s is newer than %s, whose lines may differ from it; rebuild",
				 path, use->binary->path);
	return g_steal_pointer(&spans);
}

static bool choose_in_file(struct job *job, size_t index, GError **err)
{
	const struct patch_file *file = job->patch->files->pdata[index];
	g_autoptr(GArray) uses = files_find(job->code, file->path, err);
	bool chose = false;

	if (!uses)
		return false;
	if (!uses->len) {
		g_ptr_array_add(job->absent, file->path);
		for (size_t i = 0; i < file->hunks->len; i++)
			list_lines(job, file, NULL,
				   &g_array_index(file->hunks, struct patch_hunk, i),
				   (struct fit){ .is_applied = true });
		return true;
	}
	g_autoptr(GArray) spans = find_spans(job, index, (struct files_use *)uses->data, err);
	if (!spans)
		return false;
	const struct code_binary *listed = ((struct files_use *)uses->data)->binary;
	for (size_t i = 0; i < uses->len; i++) {
		const struct files_use *use = &g_array_index(uses, struct files_use, i);
		struct changed_line line = { file->path, use->path, use->binary->module, 0,
					     !job->unapplied };

		if (!choose_in_unit(job, use, spans))
			continue;
		chose = true;
		/* A header changes each binary that has code from it. */
		if (use->binary != listed)
			g_array_append_val(job->lines, line);
		listed = use->binary;
	}
	if (!chose && spans->len)
		g_ptr_array_add(job->codeless, file->path);
	job->chose |= chose;
	return true;
}

static void note_files(const struct job *job, const GPtrArray *paths, const char *what)
{
	if (paths->len == 1)
		code_note(job->code, "%s: %s: %s", job->patch->name, (char *)paths->pdata[0], what);
	else if (paths->len)
		code_note(job->code, "%s: %s and %u more: %s", job->patch->name,
			  (char *)paths->pdata[0], paths->len - 1, what);
}

static bool fail_empty(const struct job *job, GError **err)
{
	if (job->unapplied)
		return fail(err, FAILURE_INPUT,
			    "%s: the patch is not applied, and changes no function that this build "
			    "has; apply it and rebuild",
			    job->patch->name);
	if (job->absent->len) {
		g_autofree char *why = files_explain_absence(job->code, job->absent->pdata[0]);

		return fail(err, FAILURE_INPUT, "%s: %s", job->patch->name, why);
	}
	if (job->codeless->len)
		return fail(err, FAILURE_INPUT,
			    "%s: no hunk has code in this build: it changes only comments, data, "
			    "macros, init code or what the config leaves out; name the functions "
			    "or files that it affects",
			    job->patch->name);
	return fail(err, FAILURE_INPUT,
		    "%s: leaves no changed line in a .c, .h or .S file; name the functions or "
		    "files that it affects",
		    job->patch->name);
}

bool changes_choose(struct code *code, const struct patch *patch, unsigned weight, GArray *lines,
		    GError **err)
{
	g_autoptr(GPtrArray) absent = g_ptr_array_new(), codeless = g_ptr_array_new(),
			     unchecked = g_ptr_array_new();
	struct job job = { code, patch, weight, lines, absent, codeless, unchecked, 0, 0, false };

	for (size_t i = 0; i < patch->files->len; i++) {
		const struct patch_file *file = patch->files->pdata[i];

		if (files_is_source(file->path) && !choose_in_file(&job, i, err)) {
			g_prefix_error(err, "%s: ", patch->name);
			return false;
		}
	}
	if (!job.chose)
		return fail_empty(&job, err);
	if (job.unapplied)
		code_note(
			code,
			"%s is not applied (%u of %u hunks), so the focus is on the functions that "
			"it would change; to test the change itself, apply it and rebuild",
			patch->name, job.unapplied, job.hunks);
	note_files(&job, absent, "left out, since the DWARF of this build has no such file");
	note_files(&job, codeless,
		   "left out, since no changed line is in a function of this build");
	note_files(&job, unchecked,
		   "the source is not at hand, so the patch's line numbers are taken on trust");
	return true;
}
