#include "base/autoclose.h"
#include "base/text/printable.h"
#include "crash/folder/names.h"
#include "store/groups.h"
#include "store/modules.h"
#include "store/private.h"
#include "store/store.h"

#include <string.h>
#include <sys/stat.h>

#define LONGEST_STATE 16384

static const char *text_in(sqlite3_stmt *row, int column)
{
	return (const char *)sqlite3_column_text(row, column);
}

static double bounded_in(sqlite3_stmt *row, int column)
{
	return CLAMP(sqlite3_column_double(row, column), 0, G_MAXINT);
}

void store_each_program(struct store *store, void (*visit)(const struct store_program *, void *),
			void *data)
{
	sqlite3_stmt *row = database_query(
		store->db,
		"SELECT ifnull(text, ''), measured, found, cost FROM programs "
		"LEFT JOIN costs ON program = programs.rowid ORDER BY programs.rowid",
		"");

	while (database_row(store->db, row))
		visit(&(struct store_program){ text_in(row, 0), sqlite3_column_int(row, 1),
					       sqlite3_column_int64(row, 2), bounded_in(row, 3) },
		      data);
}

GPtrArray *store_pending(struct store *store)
{
	GPtrArray *texts = g_ptr_array_new_with_free_func(g_free);
	sqlite3_stmt *row = database_query(
		store->db, "SELECT ifnull(text, '') FROM pending ORDER BY rowid", "");

	while (database_row(store->db, row))
		g_ptr_array_add(texts, g_strdup(text_in(row, 0)));
	return texts;
}

GPtrArray *store_programs_after(struct store *store, int64_t *last_row)
{
	GPtrArray *texts = g_ptr_array_new_with_free_func(g_free);
	sqlite3_stmt *row = database_query(
		store->db,
		"SELECT ifnull(text, ''), rowid FROM programs WHERE rowid > ? ORDER BY rowid", "i",
		*last_row);

	while (database_row(store->db, row)) {
		g_ptr_array_add(texts, g_strdup(text_in(row, 0)));
		*last_row = sqlite3_column_int64(row, 1);
	}
	return texts;
}

void store_each_edge(struct store *store, void (*visit)(uint64_t, void *), void *data)
{
	sqlite3_stmt *row = database_query(store->db, "SELECT edge FROM edges", "");

	while (database_row(store->db, row))
		visit(sqlite3_column_int64(row, 0), data);
}

static void visit_blocks(struct store *store, const char *sql,
			 void (*visit)(const struct store_block *, void *), void *data)
{
	sqlite3_stmt *row = database_query(store->db, sql, "");

	while (database_row(store->db, row)) {
		g_autofree char *function = database_printable_or_null(row, 2),
				*module = database_printable_or_null(row, 3);

		visit(&(struct store_block){ sqlite3_column_int64(row, 0),
					     sqlite3_column_int64(row, 1), function, module,
					     sqlite3_column_int(row, 4) },
		      data);
	}
}

void store_each_block(struct store *store, void (*visit)(const struct store_block *, void *),
		      void *data)
{
	visit_blocks(store,
		     "SELECT location, address, function, module, 0 FROM blocks ORDER BY address",
		     visit, data);
}

void store_each_seen_block(struct store *store, void (*visit)(const struct store_block *, void *),
			   void *data)
{
	visit_blocks(store,
		     "SELECT location, address, function, module, in_stack FROM seen_blocks "
		     "WHERE location NOT IN (SELECT location FROM blocks)",
		     visit, data);
}

void store_each_binary(struct store *store, void (*visit)(const struct store_binary *, void *),
		       void *data)
{
	sqlite3_stmt *row = database_query(
		store->db,
		"SELECT module, ifnull(path, ''), ifnull(digest, ''), built_at, copy FROM binaries",
		"");

	while (database_row(store->db, row)) {
		g_autofree char *module = database_printable(row, 0);
		const void *blob = sqlite3_column_blob(row, 4);
		g_autoptr(GBytes) copy =
			blob ? g_bytes_new(blob, sqlite3_column_bytes(row, 4)) : NULL;

		visit(&(struct store_binary){ *module ? module : NULL, text_in(row, 1),
					      text_in(row, 2), sqlite3_column_int64(row, 3), copy },
		      data);
	}
}

void store_each_section(struct store *store, void (*visit)(const struct store_section *, void *),
			void *data)
{
	sqlite3_stmt *row =
		database_query(store->db, "SELECT module, name, location, size FROM sections", "");

	while (database_row(store->db, row)) {
		g_autofree char *module = database_printable(row, 0),
				*name = database_printable(row, 1);

		visit(&(struct store_section){ module, name, sqlite3_column_int64(row, 2),
					       sqlite3_column_int64(row, 3) },
		      data);
	}
}

void store_each_watch(struct store *store, void (*visit)(const struct store_watch *, void *),
		      void *data)
{
	sqlite3_stmt *row = database_query(
		store->db, "SELECT number, ifnull(text, ''), caps FROM watches ORDER BY number",
		"");

	while (database_row(store->db, row)) {
		g_autofree char *text = printable_line(text_in(row, 1));
		g_autofree char *caps = database_printable(row, 2);

		visit(&(struct store_watch){ sqlite3_column_int(row, 0), text,
					     *caps ? caps : NULL },
		      data);
	}
}

void store_each_state(struct store *store, void (*visit)(const struct store_state *, void *),
		      void *data)
{
	sqlite3_stmt *row = database_query(
		store->db,
		"SELECT signal, watch, field, kind, states.text, source, target, programs.text "
		"FROM states LEFT JOIN programs ON programs.rowid = program ORDER BY id",
		"");

	while (database_row(store->db, row)) {
		unsigned kind = sqlite3_column_int(row, 3);
		const char *raw = text_in(row, 4) ?: "";
		g_autofree char *text = kind == STATE_TUPLE
						? printable_new(raw, strnlen(raw, LONGEST_STATE))
						: NULL;

		if (kind < STATE_KIND_COUNT)
			visit(&(struct store_state){ sqlite3_column_int64(row, 0),
						     sqlite3_column_int(row, 1),
						     sqlite3_column_int(row, 2), kind, text,
						     sqlite3_column_int64(row, 5),
						     sqlite3_column_int64(row, 6),
						     text_in(row, 7) },
			      data);
	}
}

bool store_measured_by_kcov(struct store *store)
{
	return database_number(store->db, "SELECT count(*) FROM measure WHERE coverage = 'kcov'");
}

GArray *store_moments(struct store *store)
{
	GArray *moments = g_array_new(false, false, sizeof(struct store_moment));
	/* The last row is the present, which `progress` may be well behind. */
	sqlite3_stmt *row = database_query(
		store->db,
		"SELECT run, before + progress.seconds, blocks FROM progress JOIN"
		"  (SELECT id, total(seconds) OVER (ORDER BY id) - ifnull(seconds, 0) AS before"
		"   FROM runs) ON id = run "
		"UNION ALL SELECT max(id), total(seconds), (SELECT count(*) FROM blocks) FROM runs "
		"ORDER BY 1, 2, 3",
		"");

	while (database_row(store->db, row)) {
		struct store_moment moment = { sqlite3_column_int64(row, 0), bounded_in(row, 1),
					       (uint32_t)sqlite3_column_int64(row, 2) };

		g_array_append_val(moments, moment);
	}
	return moments;
}

static enum crash_state state_of(int opened)
{
	autoclose int folder = opened;
	struct stat status;

	if (has_plain_file(folder, CRASH_FILE_REPRO_PROG, &status))
		return CRASH_REPRODUCED;
	return has_plain_file(folder, CRASH_FILE_REPRO_LOG, &status) ? CRASH_NOT_REPRODUCED
								     : CRASH_UNTRIED;
}

char *store_crash_file(struct store *store, const struct crash_count *crash, const char *name,
		       size_t most, bool from_end, uint64_t *size)
{
	autoclose int folder = open_crash(store->folder, crash->dir);

	return read_plain_file(folder, name, most, from_end, size);
}

static void clear_crash(void *data)
{
	struct crash_count *crash = data;

	g_free(crash->title);
	g_free(crash->dir);
	g_free(crash->base_note);
}

GArray *store_crashes(struct store *store)
{
	GArray *crashes = g_array_new(false, false, sizeof(struct crash_count));
	sqlite3_stmt *row = database_query(
		store->db,
		"SELECT title, folder, count, on_base, base_note, was_hit FROM crashes "
		"LEFT JOIN last_crashes USING (title) ORDER BY crashes.rowid",
		"");

	g_array_set_clear_func(crashes, clear_crash);
	while (database_row(store->db, row)) {
		g_autofree char *folder = database_printable(row, 1);
		struct crash_count crash = { database_printable(row, 0), store_path(store, folder),
					     sqlite3_column_int64(row, 2),
					     .is_of_last_run = sqlite3_column_int(row, 5),
					     .base_note = database_printable_or_null(row, 4) };

		if (sqlite3_column_type(row, 3) != SQLITE_NULL)
			crash.on_base = sqlite3_column_int(row, 3) ? ANSWER_YES : ANSWER_NO;
		crash.state = state_of(open_crash(store->folder, crash.dir));
		g_array_append_val(crashes, crash);
	}
	return crashes;
}

static void read_last_run(struct store *store, struct summary *summary)
{
	/* With max(), SQLite takes the other columns from that row, and gives one row always. */
	sqlite3_stmt *row = database_query(store->db,
					   "SELECT kernel, accel, coverage, seconds, "
					   "seconds_to_first_program, programs, calls, "
					   "calls_succeeded, syscalls_succeeded, "
					   "sum(guest_restarts), waiting, max(id) FROM runs",
					   "");

	while (database_row(store->db, row)) {
		summary->kernel = database_printable(row, 0);
		summary->accel = database_printable(row, 1);
		summary->coverage = database_printable(row, 2);
		summary->run = (struct run_stats){
			bounded_in(row, 3),           bounded_in(row, 4),
			sqlite3_column_int64(row, 5), sqlite3_column_int64(row, 6),
			sqlite3_column_int64(row, 7), sqlite3_column_int64(row, 8),
			sqlite3_column_int64(row, 9), sqlite3_column_double(row, 10),
		};
	}
}

static void clear_watch(void *data)
{
	struct watch_count *watch = data;

	g_free(watch->text);
	g_free(watch->caps);
}

static void add_watch(const struct store_watch *watch, void *watches)
{
	struct watch_count count = { .number = watch->number,
				     .text = g_strdup(watch->text),
				     .caps = g_strdup(watch->caps) };

	g_array_append_vals(watches, &count, 1);
}

static uint64_t count_states(struct store *store, enum state_kind kind, unsigned watch)
{
	sqlite3_stmt *row = database_query(
		store->db, "SELECT count(*) FROM states WHERE kind = ? AND watch = ?", "ii",
		(int64_t)kind, (int64_t)watch);
	uint64_t count = 0;

	while (database_row(store->db, row))
		count = sqlite3_column_int64(row, 0);
	return count;
}

static void read_watches(struct store *store, struct summary *summary)
{
	summary->watches = g_array_new(false, false, sizeof(struct watch_count));
	g_array_set_clear_func(summary->watches, clear_watch);
	store_each_watch(store, add_watch, summary->watches);
	for (size_t i = 0; i < summary->watches->len; i++) {
		struct watch_count *watch = &g_array_index(summary->watches, struct watch_count, i);

		watch->states = count_states(store, STATE_TUPLE, watch->number);
		watch->steps = count_states(store, STATE_STEP, watch->number);
		summary->states += watch->states;
	}
}

struct summary *store_summary(struct store *store, GError **err)
{
	g_autoptr(Summary) summary = g_new0(struct summary, 1);

	summary->store = store;
	read_last_run(store, summary);
	read_watches(store, summary);
	if (!store->tally)
		store->tally = focus_tally_new(store);
	summary->focus = focus_tally_copy(store->tally);
	summary->focus.has_points = store_measured_by_kcov(store);
	summary->blocks = database_number(store->db, "SELECT count(*) FROM blocks");
	summary->edges = database_number(store->db, "SELECT count(*) FROM edges");
	summary->corpus = database_number(store->db, "SELECT count(*) FROM programs");
	summary->crashes = store_crashes(store);
	store_group_crashes(store, summary->crashes);
	modules_summarise(store, summary);
	return database_check(store->db, err) ? g_steal_pointer(&summary) : NULL;
}

void summary_free(struct summary *summary)
{
	if (!summary)
		return;
	g_free(summary->kernel);
	g_free(summary->accel);
	g_free(summary->coverage);
	g_clear_pointer(&summary->crashes, g_array_unref);
	g_clear_pointer(&summary->focus.functions, g_array_unref);
	g_clear_pointer(&summary->focus.names, g_ptr_array_unref);
	g_clear_pointer(&summary->modules, g_array_unref);
	g_clear_pointer(&summary->watches, g_array_unref);
	g_clear_pointer(&summary->calls.failures, g_array_unref);
	g_clear_pointer(&summary->strategies, g_array_unref);
	g_free(summary);
}
