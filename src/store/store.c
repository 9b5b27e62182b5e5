#include "store/store.h"

#include "base/autoclose.h"
#include "base/failure.h"
#include "store/conditions.h"
#include "store/private.h"
#include "store/recovery.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

#define LONGEST_SLUG 80

static struct store *store_new(const char *folder)
{
	struct store *store = g_new0(struct store, 1);

	store->folder = g_canonicalize_filename(folder, NULL);
	store->lock = -1;
	return store;
}

char *store_path(const struct store *store, const char *name)
{
	return g_build_filename(store->folder, name, NULL);
}

static bool take_lock(struct store *store, const char *folder, GError **err)
{
	if ((store->lock = lock_folder(store->folder)) >= 0)
		return true;
	if (errno == EWOULDBLOCK)
		return fail(err, FAILURE_CANNOT_RUN,
			    "%s is in use by another trapline; stop that, or choose another folder "
			    "with -w",
			    folder);
	return fail(err, FAILURE_CANNOT_RUN,
		    "cannot keep a campaign in %s: %s; choose another folder with -w", folder,
		    g_strerror(errno));
}

struct store *store_open(const char *folder, GError **err)
{
	g_autoptr(Store) store = store_new(folder);
	g_autofree char *path = store_path(store, STORE_DATABASE);
	g_autofree char *memory = store_path(store, STORE_SYNC_MEMORY);

	if (!take_lock(store, folder, err))
		return NULL;
	/* A new campaign has taken nothing from a sync folder, whatever one before it did. */
	if (access(path, F_OK))
		unlink(memory);
	if (!(store->db = database_open(path, true, err)))
		return NULL;
	database_do(store->db, "BEGIN IMMEDIATE", "");
	store->recovery = recovery_new(store);
	return database_check(store->db, err) ? g_steal_pointer(&store) : NULL;
}

struct store *store_open_to_read(const char *folder, GError **err)
{
	g_autoptr(Store) store = store_new(folder);
	g_autofree char *path = store_path(store, STORE_DATABASE);
	struct stat status;

	if (access(path, R_OK))
		return fail_null(err, FAILURE_INPUT,
				 "no campaign in %s (" STORE_DATABASE
				 ": %s); give the folder that `trapline fuzz -w` used",
				 folder, g_strerror(errno));
	if (lstat(path, &status) || !S_ISREG(status.st_mode))
		return fail_null(err, FAILURE_INPUT,
				 "%s: a link or a special file; put the file itself there", path);
	if (!(store->db = database_open(path, false, err)))
		return NULL;
	database_do(store->db, "BEGIN", ""); /* every read sees the same moment */
	return g_steal_pointer(&store);
}

void store_free(struct store *store)
{
	if (!store)
		return;
	database_close(store->db);
	focus_tally_free(store->tally);
	recovery_free(store->recovery);
	close_fd(&store->lock);
	g_free(store->restored);
	g_free(store->folder);
	g_free(store);
}

bool store_check(const struct store *store, GError **err)
{
	return database_check(store->db, err);
}

bool store_commit(struct store *store, GError **err)
{
	database_do(store->db, "COMMIT", "");
	if (!database_check(store->db, err))
		return false;

	g_autoptr(GArray) crashes = store_crashes(store);
	bool is_whole = recovery_check(store, crashes, err);
	database_do(store->db, "BEGIN IMMEDIATE", "");
	return is_whole && database_check(store->db, err);
}

char *store_take_restored(struct store *store)
{
	return g_steal_pointer(&store->restored);
}

char *store_changes(struct store *store, const struct store_run *run)
{
	return conditions_compare(store->db, run);
}

uint64_t store_begin_run(struct store *store, const struct store_run *run)
{
	struct database *db = store->db;
	uint64_t dropped = 0;

	database_do(db,
		    "DELETE FROM measure WHERE kernel_digest != ? OR "
		    "(? AND (coverage != ? OR (SELECT text FROM aim) IS NOT ?))",
		    "siss", run->kernel_digest, (int64_t)run->measures, run->coverage,
		    run->steering);
	bool is_kept = database_number(db, "SELECT count(*) FROM measure");

	if (!is_kept || run->measures)
		conditions_record(db, run);
	if (!is_kept) {
		database_do(db, "DELETE FROM edges", "");
		database_do(db, "DELETE FROM blocks", "");
		dropped = database_changes(db);
		database_do(db, "DELETE FROM seen_blocks", "");
		store_forget_modules(store);
		database_do(db, "DELETE FROM aim", "");
		database_do(db, "DELETE FROM watches", "");
		database_do(db, "DELETE FROM states", "");
		store_forget_focus(store);
		database_do(db, "DELETE FROM binaries", "");
		database_do(db, "DELETE FROM sections", "");
		database_do(db, "UPDATE programs SET measured = 0", "");
		database_do(db, "INSERT INTO measure VALUES (?, ?)", "ss", run->kernel_digest,
			    run->coverage);
		if (run->measures && run->steering)
			database_do(db, "INSERT INTO aim VALUES (?)", "s", run->steering);
	}
	if (run->continues)
		return dropped;
	if (!store->has_early_crash)
		database_do(db, "DELETE FROM last_crashes", "");
	store->has_early_crash = false;
	database_do(db,
		    "INSERT INTO runs (started_at, kernel, accel, coverage) "
		    "VALUES (unixepoch(), ?, ?, ?)",
		    "sss", run->kernel, run->accel, run->coverage);
	store->run = database_number(db, "SELECT max(id) FROM runs");
	return dropped;
}

void store_update_run(struct store *store, const struct run_stats *stats)
{
	database_do(store->db,
		    "UPDATE runs SET seconds = ?, seconds_to_first_program = ?, programs = ?, "
		    "calls = ?, calls_succeeded = ?, syscalls_succeeded = ?, guest_restarts = ?, "
		    "waiting = ? WHERE id = ?",
		    "ddiiiiidi", stats->seconds, stats->seconds_to_first_program, stats->programs,
		    stats->calls, stats->calls_succeeded, stats->syscalls_succeeded,
		    stats->guest_restarts, stats->waiting, store->run);
	if (!store->run || stats->seconds < store->progress_due)
		return;
	/* Ever more seldom, so that a week's run has under a thousand rows. */
	store->progress_due = stats->seconds * 1.02;
	database_do(store->db, "INSERT INTO progress SELECT ?, ?, ?, count(*) FROM blocks", "idi",
		    store->run, stats->seconds, stats->programs);
}

bool store_add_program(struct store *store, const char *text, uint64_t found)
{
	database_do(store->db, "INSERT OR IGNORE INTO programs VALUES (?, 1, ?)", "si", text,
		    found);
	if (database_changes(store->db))
		return true;
	database_do(store->db,
		    "UPDATE programs SET found = found * measured + ?, measured = 1 WHERE text = ?",
		    "is", found, text);
	return false;
}

void store_replace_program(struct store *store, const char *old_text, const char *new_text)
{
	database_do(store->db, "UPDATE OR IGNORE programs SET text = ? WHERE text = ?", "ss",
		    new_text, old_text);
}

void store_set_learned(struct store *store, const char *driver, const char *description)
{
	database_do(store->db, "INSERT OR REPLACE INTO learned VALUES (?, ?)", "ss", driver,
		    description);
}

char *store_learned(struct store *store, const char *driver)
{
	sqlite3_stmt *row = database_query(
		store->db, "SELECT description FROM learned WHERE driver = ?", "s", driver);
	char *text = NULL;

	while (database_row(store->db, row))
		text = text ?: g_strdup((const char *)sqlite3_column_text(row, 0));
	return text;
}

void store_set_cost(struct store *store, const char *text, double cost)
{
	database_do(store->db,
		    "INSERT OR REPLACE INTO costs SELECT rowid, ? FROM programs WHERE text = ?",
		    "ds", cost, text);
}

bool store_add_pending(struct store *store, const char *text)
{
	database_do(store->db, "INSERT OR IGNORE INTO pending VALUES (?)", "s", text);
	return database_changes(store->db);
}

void store_remove_pending(struct store *store, const char *text)
{
	database_do(store->db, "DELETE FROM pending WHERE text = ?", "s", text);
}

void store_add_edge(struct store *store, uint64_t edge)
{
	database_do(store->db, "INSERT OR IGNORE INTO edges VALUES (?)", "i", edge);
}

void store_add_block(struct store *store, const struct store_block *block)
{
	database_do(store->db, "INSERT OR IGNORE INTO blocks VALUES (?, ?, ?, ?)", "iiss",
		    (int64_t)block->location, block->address, block->function, block->module);
	if (store->tally && database_changes(store->db))
		focus_tally_count(store->tally, block->location);
}

void store_add_seen_block(struct store *store, const struct store_block *block)
{
	database_do(store->db,
		    "INSERT INTO seen_blocks VALUES (?, ?, ?, ?, ?) "
		    "ON CONFLICT DO UPDATE SET in_stack = in_stack AND excluded.in_stack",
		    "iissi", (int64_t)block->location, block->address, block->function,
		    block->module, (int64_t)block->is_in_stack);
	if (store->tally)
		focus_tally_see(store->tally, block->location);
}

void store_add_binary(struct store *store, const struct store_binary *binary)
{
	database_do(store->db, "DELETE FROM binaries WHERE module IS ?", "s", binary->module);
	database_do(store->db, "INSERT INTO binaries VALUES (?, ?, ?, ?, ?)", "sssib",
		    binary->module, binary->path, binary->digest, binary->built_at, binary->copy);
}

void store_add_section(struct store *store, const struct store_section *section)
{
	database_do(store->db, "INSERT OR REPLACE INTO sections VALUES (?, ?, ?, ?)", "iiss",
		    (int64_t)section->location, (int64_t)section->size, section->module,
		    section->name);
}

void store_forget_focus(struct store *store)
{
	database_do(store->db, "DELETE FROM focus", "");
	database_do(store->db, "DELETE FROM patch", "");
	g_clear_pointer(&store->tally, focus_tally_free);
}

void store_add_focus(struct store *store, const struct store_focus *part)
{
	database_do(store->db, "INSERT OR REPLACE INTO focus VALUES (?, ?, ?, ?, ?, ?)", "iissii",
		    (int64_t)part->location, (int64_t)part->size, part->function, part->module,
		    (int64_t)part->weight, (int64_t)part->points);
	g_clear_pointer(&store->tally, focus_tally_free);
}

void store_set_watch(struct store *store, const struct store_watch *watch)
{
	database_do(store->db, "INSERT OR REPLACE INTO watches VALUES (?, ?, ?)", "iss",
		    (int64_t)watch->number, watch->text, watch->caps);
}

void store_add_state(struct store *store, const struct store_state *state)
{
	database_do(store->db,
		    "INSERT OR IGNORE INTO states VALUES "
		    "(NULL, ?, ?, ?, ?, ?, ?, ?, (SELECT rowid FROM programs WHERE text = ?))",
		    "iiiisiis", state->signal, (int64_t)state->watch, (int64_t)state->field,
		    (int64_t)state->kind, state->text, state->from, state->to, state->program);
}

static char *relative_folder(const char *title)
{
	g_autofree char *slug = g_strcanon(g_ascii_strdown(title, strnlen(title, LONGEST_SLUG)),
					   G_CSET_a_2_z G_CSET_DIGITS "_", ' ');
	g_autoptr(GRegex) gaps = g_regex_new(" +", 0, 0, NULL);
	g_autofree char *words =
		g_regex_replace_literal(gaps, g_strstrip(slug), -1, 0, "-", 0, NULL);
	g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA1, title, -1);

	return g_strdup_printf(STORE_CRASHES "/%s-%.6s", words, digest);
}

char *store_crash_folder(const struct store *store, const char *title)
{
	g_autofree char *folder = relative_folder(title);

	return store_path(store, folder);
}

static void add_crash(struct store *store, const char *title, int64_t more)
{
	g_autofree char *folder = relative_folder(title);

	database_do(
		store->db,
		"INSERT INTO crashes VALUES (?, ?, 1) ON CONFLICT DO UPDATE SET count = count + ?",
		"ssi", title, folder, more);
}

void store_count_crash(struct store *store, const char *title)
{
	if (!store->run && !store->has_early_crash)
		database_do(store->db, "DELETE FROM last_crashes", "");
	store->has_early_crash = !store->run;
	add_crash(store, title, 1);
	database_do(store->db,
		    "INSERT INTO last_crashes (title, was_hit) VALUES (?, 1) "
		    "ON CONFLICT DO UPDATE SET was_hit = 1",
		    "s", title);
}

void store_keep_crash(struct store *store, const char *title)
{
	add_crash(store, title, 0);
}

void store_set_on_base(struct store *store, const char *title, enum answer on_base,
		       const char *note)
{
	database_do(store->db,
		    "INSERT INTO last_crashes VALUES (?, 0, CASE WHEN ? THEN ? END, ?) ON CONFLICT "
		    "DO UPDATE SET on_base = excluded.on_base, base_note = excluded.base_note",
		    "siis", title, (int64_t)(on_base != ANSWER_UNKNOWN),
		    (int64_t)(on_base == ANSWER_YES), note);
}

void store_rename_crash(struct store *store, const char *old_title, const char *new_title)
{
	g_autofree char *folder = relative_folder(new_title);
	g_autofree char *old_folder = store_crash_folder(store, old_title);

	if (g_str_equal(old_title, new_title))
		return;
	database_do(store->db,
		    "INSERT INTO crashes SELECT ?, ?, count FROM crashes WHERE title = ? "
		    "ON CONFLICT DO UPDATE SET count = count + excluded.count",
		    "sss", new_title, folder, old_title);
	database_do(store->db,
		    "INSERT INTO last_crashes (title, was_hit) SELECT ?, 1 FROM last_crashes "
		    "WHERE title = ? AND was_hit ON CONFLICT DO UPDATE SET was_hit = 1",
		    "ss", new_title, old_title);
	database_do(store->db, "DELETE FROM crashes WHERE title = ?", "s", old_title);
	recovery_forget(store->recovery, old_folder);
}
