/* The campaign's SQLite file: its schema, and statements that remember the first failure. */
#pragma once
#include <glib.h>
#include <sqlite3.h>
#include <stdbool.h>

struct database;

/*
 * With @writable, makes the file if there is none, and brings an older format up to date. A file
 * that is not a campaign, or is from a newer trapline, is a FAILURE_INPUT and is left untouched.
 */
struct database *database_open(const char *path, bool writable, GError **err);
void database_close(struct database *db); /* drops what is not committed; accepts NULL */

/* Writes it to the new file @path, even if its own is deleted. No transaction may be open. */
bool database_copy(struct database *db, const char *path, GError **err);

/*
 * Binds the arguments to the string literal @sql, one for each letter of @types: i for int64_t,
 * d for double, s for a string and b for a GBytes, which may be NULL and must outlive the
 * statement's use. Then call database_row() until it is false.
 */
sqlite3_stmt *database_query(struct database *db, const char *sql, const char *types, ...);
bool database_row(struct database *db, sqlite3_stmt *statement);

/* A statement with no rows. */
#define database_do(db, ...) database_row(db, database_query(db, __VA_ARGS__))

/* The one number that @sql yields, or 0. */
int64_t database_number(struct database *db, const char *sql);

/* A column that may come from someone else, as one printable line. The caller frees it. */
char *database_printable(sqlite3_stmt *row, int column);

/* The same, or NULL in place of an empty one. */
char *database_printable_or_null(sqlite3_stmt *row, int column);

/* How many rows the last statement changed. */
int database_changes(const struct database *db);

/* False if anything has failed so far. */
bool database_check(const struct database *db, GError **err);
