#include "store/database.h"

#include "base/failure.h"
#include "base/text/printable.h"

#include <stdarg.h>
#include <unistd.h>

#define LONGEST_TEXT 4096
#define APPLICATION_ID 0x74726170
#define FORMAT_VERSION 6
#define BUSY_TIMEOUT_MS 1000

/* Locations and edges are as in wire/edges.h, and hold only for the kernel in `measure`. */
static const char format_1[] =
	"CREATE TABLE programs (text TEXT NOT NULL UNIQUE, measured INTEGER NOT NULL,"
	"  found INTEGER NOT NULL);"
	"CREATE TABLE measure (kernel_digest TEXT NOT NULL, coverage TEXT NOT NULL);"
	"CREATE TABLE edges (edge INTEGER PRIMARY KEY);"
	"CREATE TABLE blocks (location INTEGER PRIMARY KEY, address INTEGER NOT NULL,"
	"  function TEXT, module TEXT);"
	"CREATE TABLE crashes (title TEXT NOT NULL UNIQUE, folder TEXT NOT NULL,"
	"  count INTEGER NOT NULL);"
	"CREATE TABLE runs (id INTEGER PRIMARY KEY, started_at INTEGER NOT NULL, kernel TEXT,"
	"  accel TEXT, coverage TEXT, seconds REAL, seconds_to_first_program REAL,"
	"  programs INTEGER, calls INTEGER, calls_succeeded INTEGER, syscalls_succeeded INTEGER,"
	"  guest_restarts INTEGER, waiting REAL);"
	"CREATE TABLE progress (run INTEGER NOT NULL REFERENCES runs, seconds REAL NOT NULL,"
	"  programs INTEGER NOT NULL, blocks INTEGER NOT NULL);";

/*
 * Format 2 only adds tables. `outcomes` has error 0 for success. `binaries` and `sections` say
 * what `blocks` was measured on; the kernel has no module name.
 */
#define ADDED_IN_2(schema)                                                                         \
	"CREATE TABLE " schema ".outcomes (call TEXT NOT NULL, error INTEGER NOT NULL,"            \
	"  count INTEGER NOT NULL, PRIMARY KEY (call, error)) WITHOUT ROWID;"                      \
	"CREATE TABLE " schema ".binaries (module TEXT, path TEXT NOT NULL, digest TEXT NOT NULL," \
	"  built_at INTEGER NOT NULL, copy BLOB);"                                                 \
	"CREATE TABLE " schema ".sections (location INTEGER PRIMARY KEY, size INTEGER NOT NULL,"   \
	"  module TEXT NOT NULL, name TEXT NOT NULL);"

/*
 * So does format 3, and its tables too hold only for what is in `measure`. `aim` has one row or
 * none. A state's program is a rowid of `programs`, where no row is ever deleted.
 */
#define ADDED_IN_3(schema)                                                                         \
	"CREATE TABLE " schema ".aim (text TEXT NOT NULL);"                                        \
	"CREATE TABLE " schema ".focus (location INTEGER PRIMARY KEY, size INTEGER NOT NULL,"      \
	"  function TEXT NOT NULL, module TEXT, weight INTEGER NOT NULL,"                          \
	"  points INTEGER NOT NULL);"                                                              \
	"CREATE TABLE " schema ".watches (number INTEGER PRIMARY KEY, text TEXT NOT NULL,"         \
	"  caps TEXT);"                                                                            \
	"CREATE TABLE " schema ".states (id INTEGER PRIMARY KEY, signal INTEGER NOT NULL UNIQUE,"  \
	"  watch INTEGER NOT NULL, field INTEGER NOT NULL, kind INTEGER NOT NULL, text TEXT,"      \
	"  source INTEGER NOT NULL, target INTEGER NOT NULL, program INTEGER);"                    \
	"CREATE INDEX " schema ".states_by_kind ON states (kind, watch);"

/*
 * And format 4. `conditions` spells out what `measure` and `aim` are digests of. `pending` has the
 * programs from a sync folder that are yet to run.
 */
#define ADDED_IN_4(schema)                                                                         \
	"CREATE TABLE " schema ".costs (program INTEGER PRIMARY KEY, cost REAL NOT NULL);"         \
	"CREATE TABLE " schema ".conditions (name TEXT NOT NULL UNIQUE, value TEXT, digest TEXT);" \
	"CREATE TABLE " schema ".pending (text TEXT NOT NULL UNIQUE);"

/* And format 5. `acks` is to netlink requests what `outcomes` is to calls: see struct store_ack. */
#define ADDED_IN_5(schema)                                                                         \
	"CREATE TABLE " schema ".acks (call TEXT NOT NULL, error INTEGER NOT NULL,"                \
	"  reason TEXT NOT NULL, count INTEGER NOT NULL, PRIMARY KEY (call, error, reason))"       \
	"  WITHOUT ROWID;"

/*
 * And format 6. `modules` are those that the user has named in any run. Of the measured ones,
 * `functions` has the stretches of code, and `callers` the call graph, by location. `seen_blocks`
 * ran, whether or not the corpus covers them. `patch` is as in struct changed_line. `last_crashes`
 * holds only for the last run.
 */
#define ADDED_IN_6(schema)                                                                         \
	"CREATE TABLE " schema ".modules (name TEXT NOT NULL UNIQUE, measured INTEGER NOT NULL);"  \
	"CREATE TABLE " schema ".functions (location INTEGER PRIMARY KEY, size INTEGER NOT NULL,"  \
	"  name TEXT NOT NULL, module TEXT NOT NULL);"                                             \
	"CREATE TABLE " schema ".callers (caller INTEGER NOT NULL, callee INTEGER NOT NULL,"       \
	"  PRIMARY KEY (caller, callee)) WITHOUT ROWID;"                                           \
	"CREATE TABLE " schema ".seen_blocks (location INTEGER PRIMARY KEY,"                       \
	"  address INTEGER NOT NULL, function TEXT, module TEXT, in_stack INTEGER NOT NULL);"      \
	"CREATE TABLE " schema ".patch (file TEXT NOT NULL, line INTEGER NOT NULL, path TEXT,"     \
	"  module TEXT, applied INTEGER NOT NULL, PRIMARY KEY (file, line)) WITHOUT ROWID;"        \
	"CREATE TABLE " schema ".last_crashes (title TEXT NOT NULL UNIQUE, was_hit INTEGER,"       \
	"  on_base INTEGER, base_note TEXT);"                                                      \
	"CREATE TABLE " schema                                                                     \
	".learned (driver TEXT NOT NULL UNIQUE, description TEXT NOT NULL);"

/* From format N to the next: in the file, and for a reader, who must leave the file as it is. */
static const struct migration {
	const char *to_write, *to_read;
} migrations[FORMAT_VERSION] = {
	{ format_1, "" },
	{ ADDED_IN_2("main"), ADDED_IN_2("temp") },
	{ ADDED_IN_3("main"), ADDED_IN_3("temp") },
	{ ADDED_IN_4("main"), ADDED_IN_4("temp") },
	{ ADDED_IN_5("main"), ADDED_IN_5("temp") },
	{ ADDED_IN_6("main"), ADDED_IN_6("temp") },
};

struct database {
	char *path;
	sqlite3 *sqlite;
	GHashTable *statements; /* by the address of their text */
	GError *failure;
};

static bool note(struct database *db, int code)
{
	if (code == SQLITE_OK || code == SQLITE_ROW || code == SQLITE_DONE)
		return true;
	bool bad_file = code == SQLITE_NOTADB || code == SQLITE_CORRUPT || code == SQLITE_ERROR;
	if (!db->failure)
		g_set_error(&db->failure, FAILURE, bad_file ? FAILURE_INPUT : FAILURE_CANNOT_RUN,
			    "%s: %s%s", db->path, sqlite3_errmsg(db->sqlite),
			    bad_file ? "; restore it from a copy, or use another folder" : "");
	return false;
}

static void run_script(struct database *db, const char *sql)
{
	if (!db->failure)
		note(db, sqlite3_exec(db->sqlite, sql, NULL, NULL, NULL));
}

/* All or nothing, so that a kill leaves the older format. */
static void migrate(struct database *db, int64_t version, bool writable)
{
	run_script(db, "BEGIN");
	for (; version < FORMAT_VERSION; version++)
		run_script(db,
			   writable ? migrations[version].to_write : migrations[version].to_read);
	if (writable) {
		run_script(db, "PRAGMA application_id = " G_STRINGIFY(APPLICATION_ID));
		run_script(db, "PRAGMA user_version = " G_STRINGIFY(FORMAT_VERSION));
	}
	run_script(db, "COMMIT");
}

static bool check_format(struct database *db, bool writable, GError **err)
{
	int64_t application = database_number(db, "PRAGMA application_id");
	int64_t version = database_number(db, "PRAGMA user_version");
	bool empty = !database_number(db, "SELECT count(*) FROM sqlite_schema");

	if (!database_check(db, err))
		return false;
	if (application != APPLICATION_ID && !(empty && writable))
		return fail(err, FAILURE_INPUT, "%s: %s", db->path,
			    empty ? "the campaign has not begun"
				  : "not a trapline campaign; use another folder");
	if (version > FORMAT_VERSION)
		return fail(err, FAILURE_INPUT,
			    "%s: has format %" G_GINT64_FORMAT ", from a newer trapline; upgrade",
			    db->path, version);
	/* Check now, or damage would show only after we had written more. */
	if (writable &&
	    database_number(db,
			    "SELECT count(*) FROM pragma_quick_check WHERE quick_check != 'ok'"))
		return fail(err, FAILURE_INPUT,
			    "%s: it is damaged; restore it from a copy, or use another folder",
			    db->path);
	run_script(db, writable ? "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL"
				: "PRAGMA temp_store = MEMORY");
	if (empty || version < FORMAT_VERSION)
		migrate(db, empty ? 0 : MAX(version, 1), writable);
	if (!writable)
		run_script(db, "PRAGMA query_only = ON");
	return database_check(db, err);
}

/* A reader of a WAL file must be able to make files beside it, unless it knows that none writes. */
static char *uri_for(const char *path, bool writable)
{
	g_autofree char *folder = g_path_get_dirname(path), *log = g_strconcat(path, "-wal", NULL);
	g_autofree char *uri = g_filename_to_uri(path, NULL, NULL);
	bool at_rest = !writable && access(folder, W_OK) && access(log, F_OK);

	return g_strconcat(uri, at_rest ? "?immutable=1" : "", NULL);
}

static void finalize(void *statement)
{
	sqlite3_finalize(statement);
}

struct database *database_open(const char *path, bool writable, GError **err)
{
	struct database *db = g_new0(struct database, 1);
	g_autofree char *uri = uri_for(path, writable);
	int flags = SQLITE_OPEN_URI | SQLITE_OPEN_READWRITE | (writable ? SQLITE_OPEN_CREATE : 0);

	db->path = g_strdup(path);
	db->statements = g_hash_table_new_full(NULL, NULL, NULL, finalize);
	if (note(db, sqlite3_open_v2(uri, &db->sqlite, flags, NULL))) {
		sqlite3_busy_timeout(db->sqlite, BUSY_TIMEOUT_MS);
		/* We make no views or triggers, and a stranger's could run for ever. */
		sqlite3_db_config(db->sqlite, SQLITE_DBCONFIG_ENABLE_VIEW, 0, NULL);
		sqlite3_db_config(db->sqlite, SQLITE_DBCONFIG_ENABLE_TRIGGER, 0, NULL);
	}
	if (check_format(db, writable, err))
		return db;
	database_close(db);
	return NULL;
}

void database_close(struct database *db)
{
	if (!db)
		return;
	g_hash_table_unref(db->statements);
	sqlite3_close(db->sqlite);
	g_clear_error(&db->failure);
	g_free(db->path);
	g_free(db);
}

bool database_copy(struct database *db, const char *path, GError **err)
{
	sqlite3 *copy = NULL;
	int code = sqlite3_open(path, &copy);
	sqlite3_backup *backup =
		code ? NULL : sqlite3_backup_init(copy, "main", db->sqlite, "main");

	/* A file that was moved away from its log is then whole too. */
	sqlite3_wal_checkpoint(db->sqlite, NULL);
	code = backup ? sqlite3_backup_step(backup, -1) : sqlite3_errcode(copy);
	sqlite3_backup_finish(backup);
	sqlite3_close(copy);
	return code == SQLITE_DONE || fail(err, FAILURE_CANNOT_RUN, "%s", sqlite3_errstr(code));
}

static void bind_bytes(sqlite3_stmt *statement, int place, GBytes *bytes)
{
	size_t size = 0;
	const void *data = bytes ? g_bytes_get_data(bytes, &size) : NULL;

	sqlite3_bind_blob64(statement, place, data, size, SQLITE_STATIC);
}

sqlite3_stmt *database_query(struct database *db, const char *sql, const char *types, ...)
{
	sqlite3_stmt *statement = g_hash_table_lookup(db->statements, sql);
	va_list values;

	if (db->failure)
		return NULL;
	if (!statement) {
		if (!note(db, sqlite3_prepare_v2(db->sqlite, sql, -1, &statement, NULL)))
			return NULL;
		g_hash_table_insert(db->statements, (char *)sql, statement);
	}
	va_start(values, types);
	for (int i = 0; types[i]; i++) {
		if (types[i] == 'i')
			sqlite3_bind_int64(statement, i + 1, va_arg(values, int64_t));
		else if (types[i] == 'd')
			sqlite3_bind_double(statement, i + 1, va_arg(values, double));
		else if (types[i] == 'b')
			bind_bytes(statement, i + 1, va_arg(values, GBytes *));
		else
			sqlite3_bind_text(statement, i + 1, va_arg(values, const char *), -1,
					  SQLITE_STATIC);
	}
	va_end(values);
	return statement;
}

bool database_row(struct database *db, sqlite3_stmt *statement)
{
	if (!statement)
		return false;
	int code = sqlite3_step(statement);
	if (code == SQLITE_ROW)
		return true;
	note(db, code);
	sqlite3_reset(statement);
	return false;
}

int64_t database_number(struct database *db, const char *sql)
{
	sqlite3_stmt *statement = database_query(db, sql, "");
	int64_t number = 0;

	while (database_row(db, statement))
		number = sqlite3_column_int64(statement, 0);
	return number;
}

int database_changes(const struct database *db)
{
	return sqlite3_changes(db->sqlite);
}

bool database_check(const struct database *db, GError **err)
{
	if (db->failure)
		g_propagate_error(err, g_error_copy(db->failure));
	return !db->failure;
}

char *database_printable(sqlite3_stmt *row, int column)
{
	const char *text = (const char *)sqlite3_column_text(row, column);

	return g_strdelimit(
		printable_new(text, MIN(sqlite3_column_bytes(row, column), LONGEST_TEXT)), "\t\n",
		'?');
}

char *database_printable_or_null(sqlite3_stmt *row, int column)
{
	return sqlite3_column_bytes(row, column) ? database_printable(row, column) : NULL;
}
