#include "store/sync/merging.h"

#include "base/autoclose.h"
#include "base/failure.h"
#include "base/folder.h"
#include "store/conditions.h"
#include "store/modules.h"
#include "store/private.h"
#include "store/recovery.h"
#include "store/reproducer.h"

#include <errno.h>
#include <stdio.h>

#define REPLACED "replaced"

static void raise_count(struct store *store, const char *title, uint64_t count)
{
	store_keep_crash(store, title);
	database_do(store->db, "UPDATE crashes SET count = max(count, ?) WHERE title = ?", "is",
		    count, title);
}

bool store_shelve_crash(const struct store *store, const char *folder)
{
	g_autofree char *shelf = store_path(store, REPLACED);
	g_autofree char *name = g_path_get_basename(folder);
	g_autofree char *kept = g_build_filename(shelf, name, NULL);

	for (unsigned number = 2; !access(kept, F_OK); number++) {
		g_free(kept);
		kept = g_strdup_printf("%s/%s.%u", shelf, name, number);
	}
	if (g_mkdir_with_parents(shelf, 0777) || rename(folder, kept))
		return false;
	recovery_forget(store->recovery, folder);
	return true;
}

/* Ours gives way only once the copy is whole. */
static bool replace_crash(struct store *store, const char *from, const char *folder, GError **err)
{
	g_autoptr(FolderDraft) draft = folder_draft_new(store->folder, err);
	g_autofree char *copy = draft ? g_build_filename(draft, "copy", NULL) : NULL;

	if (!copy || !folder_copy(from, copy, err))
		return false;
	if (!store_shelve_crash(store, folder))
		return fail(err, FAILURE_CANNOT_RUN, "cannot move %s to %s/" REPLACED ": %s",
			    folder, store->folder, g_strerror(errno));
	return folder_draft_publish(copy, folder, err);
}

bool store_adopt_crash(struct store *store, const char *from, const char *title, uint64_t count,
		       GError **err)
{
	g_autofree char *folder = store_crash_folder(store, title);

	if (!g_file_test(folder, G_FILE_TEST_IS_DIR) && !folder_copy(from, folder, err))
		return false;
	if (reproducer_compare(from, folder) > 0 && !replace_crash(store, from, folder, err))
		return false;
	raise_count(store, title, count);
	return true;
}

/* The caller frees it. NULL if nothing was measured, or only under a focus or a watch. */
static char *measure_of(struct store *store, int column)
{
	sqlite3_stmt *row = database_query(store->db,
					   "SELECT kernel_digest, coverage FROM measure "
					   "WHERE NOT EXISTS (SELECT * FROM aim)",
					   "");
	char *text = NULL;

	while (database_row(store->db, row))
		text = text ?: database_printable(row, column);
	return text;
}

static bool shares_measure(struct store *store, struct store *from, const struct summary *theirs)
{
	g_autofree char *digest = measure_of(from, 0), *coverage = measure_of(from, 1);

	if (digest && !database_number(store->db, "SELECT count(*) FROM measure")) {
		store_begin_run(store, &(struct store_run){ theirs->kernel, digest, theirs->accel,
							    coverage, .measures = true });
		conditions_copy(store->db, from->db);
	}

	g_autofree char *own_digest = measure_of(store, 0), *own_coverage = measure_of(store, 1);
	return digest && !g_strcmp0(digest, own_digest) && !g_strcmp0(coverage, own_coverage);
}

static void add_program(const struct store_program *program, void *data)
{
	struct store *store = data;

	database_do(store->db, "INSERT OR IGNORE INTO programs VALUES (?, ?, ?)", "sii",
		    program->text, (int64_t)program->measured, program->found);
	if (program->cost)
		database_do(
			store->db,
			"INSERT OR IGNORE INTO costs SELECT rowid, ? FROM programs WHERE text = ?",
			"ds", program->cost, program->text);
}

static void add_unmeasured(const struct store_program *program, void *store)
{
	add_program(&(struct store_program){ program->text, .cost = program->cost }, store);
}

static void add_edge(uint64_t edge, void *store)
{
	store_add_edge(store, edge);
}

static void add_block(const struct store_block *block, void *store)
{
	store_add_block(store, block);
}

static void add_seen_block(const struct store_block *block, void *store)
{
	store_add_seen_block(store, block);
}

static void add_binary(const struct store_binary *binary, void *store)
{
	store_add_binary(store, binary);
}

static void add_section(const struct store_section *section, void *store)
{
	store_add_section(store, section);
}

/* The campaign's own description of a driver stays, since its programs are in those words. */
static void add_learned(struct store *store, struct store *from)
{
	sqlite3_stmt *row = database_query(from->db, "SELECT driver, description FROM learned", "");

	while (database_row(from->db, row))
		database_do(store->db, "INSERT OR IGNORE INTO learned VALUES (?, ?)", "ss",
			    sqlite3_column_text(row, 0), sqlite3_column_text(row, 1));
}

bool store_merge(struct store *store, struct store *from, bool *with_coverage, GError **err)
{
	g_autoptr(Summary) theirs = store_summary(from, err);

	if (!theirs)
		return false;
	*with_coverage = shares_measure(store, from, theirs);
	store_each_program(from, *with_coverage ? add_program : add_unmeasured, store);
	add_learned(store, from);

	g_autoptr(GPtrArray) pending = store_pending(from);
	for (size_t i = 0; i < pending->len; i++)
		store_add_pending(store, pending->pdata[i]);
	if (*with_coverage) {
		store_each_edge(from, add_edge, store);
		store_each_block(from, add_block, store);
		store_each_seen_block(from, add_seen_block, store);
		modules_copy(store, from);
		store_each_binary(from, add_binary, store);
		store_each_section(from, add_section, store);
	}
	if (!store_check(from, err))
		return false;
	for (size_t i = 0; i < theirs->crashes->len; i++) {
		const struct crash_count *crash =
			&g_array_index(theirs->crashes, struct crash_count, i);
		autoclose int folder = open_crash(from->folder, crash->dir);

		if (folder < 0)
			raise_count(store, crash->title, crash->count);
		else if (!store_adopt_crash(store, crash->dir, crash->title, crash->count, err))
			return false;
	}
	return store_check(store, err);
}
