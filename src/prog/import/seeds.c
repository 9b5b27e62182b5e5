#include "prog/import/seeds.h"

#include "base/autoclose.h"
#include "base/embedded.h"
#include "base/failure.h"
#include "base/textfile.h"
#include "prog/core/tree.h"
#include "prog/import/corpus_db.h"
#include "prog/text/syz_log.h"

#include <fcntl.h>
#include <string.h>

extern const struct embedded_file workload_files[];

struct loader {
	const struct catalog *catalog;
	GPtrArray *progs;
	struct skipped *skipped;
	size_t memory;
	bool in_folder;
};

/* Takes @prog. */
static bool keep(struct loader *loader, struct prog *prog, GError **err)
{
	g_ptr_array_add(loader->progs, prog);
	loader->memory += sizeof(*prog) + prog->allocated;
	return loader->memory <= PROG_MAX_MEMORY_MIB << 20 ||
	       fail(err, FAILURE_INPUT, "the programs need over %d MiB of memory",
		    PROG_MAX_MEMORY_MIB);
}

/* No one edits these, so whatever is wrong with one comes of its being for another catalog. */
static bool take_record(const char *text, size_t offset, void *data, GError **err)
{
	struct loader *loader = data;
	struct skipped *skipped = loader->skipped;
	GError **why = skipped->count ? NULL : &skipped->first;
	struct prog *prog = prog_parse(loader->catalog, text, why);

	if (!prog) {
		skipped->count++;
		g_prefix_error(why, "the program at byte %zu: ", offset);
		return true;
	}
	if (keep(loader, prog, err))
		return true;
	g_prefix_error(err, "byte %zu: ", offset);
	return false;
}

static bool read_database(struct loader *loader, const char *path, GError **err)
{
	autoclose int fd = open(path, O_RDONLY | O_CLOEXEC);
	g_autoptr(GString) file = textfile_read_bytes(path, fd, CORPUS_DB_MAX_MIB << 20, err);

	if (!file)
		return false;
	if (corpus_db_read(file, take_record, loader, err))
		return true;
	g_prefix_error(err, "%s: ", path);
	return false;
}

/* A folder is often another fuzzer's corpus, so there a file that does not fit is no error. */
static bool read_text(struct loader *loader, const char *path, GError **err)
{
	struct skipped *skipped = loader->skipped;
	bool is_log;
	g_autofree char *text = syz_log_read(path, &is_log, err);
	g_autoptr(GError) why = NULL;

	if (!text)
		return false;

	g_autoptr(GPtrArray) progs =
		prog_parse_all(loader->catalog, text, NULL, skipped, is_log, &why);
	if (!progs && !loader->in_folder)
		return fail(err, FAILURE_INPUT, "%s:%s", path, why->message);
	if (!progs && !skipped->count++)
		skipped->first = g_steal_pointer(&why);
	for (size_t i = 0; progs && i < progs->len; i++)
		if (!keep(loader, g_steal_pointer(&progs->pdata[i]), &why))
			return fail(err, FAILURE_INPUT, "%s: %s", path, why->message);
	return true;
}

static bool read_file(struct loader *loader, const char *path, GError **err)
{
	bool is_database = g_str_has_suffix(path, ".db"), is_first = !loader->skipped->count;

	if (!(is_database ? read_database : read_text)(loader, path, err))
		return false;
	if (is_first)
		g_prefix_error(&loader->skipped->first, is_database ? "%s: " : "%s:", path);
	return true;
}

static bool read_path(struct loader *loader, const char *path, GError **err)
{
	g_autoptr(GPtrArray) files = textfile_list(path, "", err);

	if (!files)
		return false;
	if (!files->len)
		return fail(err, FAILURE_INPUT, "--seeds: %s holds no files", path);
	loader->in_folder = g_file_test(path, G_FILE_TEST_IS_DIR);
	for (size_t i = 0; i < files->len; i++)
		if (!read_file(loader, files->pdata[i], err))
			return false;
	return true;
}

GPtrArray *seeds_read(const struct catalog *catalog, const char *const *paths,
		      struct skipped *skipped, GError **err)
{
	g_autoptr(GPtrArray) progs = g_ptr_array_new_with_free_func((GDestroyNotify)prog_free);
	struct loader loader = { .catalog = catalog, .progs = progs, .skipped = skipped };

	for (const char *const *path = paths; path && *path; path++)
		if (!read_path(&loader, *path, err))
			return NULL;
	if (!progs->len && skipped->count)
		return fail_null(err, FAILURE_INPUT, "%s", skipped->first->message);
	if (!progs->len && paths && *paths)
		return fail_null(err, FAILURE_INPUT, "--seeds: %s holds no programs", *paths);
	return g_steal_pointer(&progs);
}

GPtrArray *seeds_workloads(const struct catalog *catalog, const enum call_use *uses,
			   GPtrArray *names)
{
	GPtrArray *progs = g_ptr_array_new_with_free_func((GDestroyNotify)prog_free);

	for (const struct embedded_file *file = workload_files; file->name; file++) {
		/* The user's descriptions may have replaced or left out what it is written in. */
		g_autoptr(Prog) prog = prog_parse(catalog, file->start, NULL);

		if (!prog || (uses && !selection_allows(uses, prog)))
			continue;
		g_ptr_array_add(progs, g_steal_pointer(&prog));
		if (names)
			g_ptr_array_add(names, g_strndup(file->name, strcspn(file->name, ".")));
	}
	return progs;
}
