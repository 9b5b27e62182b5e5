/* The lines that the focus's patch changes, and the functions that hold them. */
#include "store/private.h"
#include "store/store.h"

void store_add_changed_line(struct store *store, const struct changed_line *line)
{
	database_do(store->db,
		    "INSERT INTO patch VALUES (?, ?, ?, ?, ?) "
		    "ON CONFLICT DO UPDATE SET applied = applied AND excluded.applied",
		    "sissi", line->file, (int64_t)line->number, line->path, line->module,
		    (int64_t)line->is_applied);
}

bool store_has_patch(struct store *store)
{
	return database_number(store->db, "SELECT EXISTS (SELECT * FROM patch)");
}

void store_each_changed_line(struct store *store,
			     void (*visit)(const struct changed_line *, void *), void *data)
{
	sqlite3_stmt *row = database_query(
		store->db,
		"SELECT file, path, module, line, applied FROM patch ORDER BY file, line", "");

	while (database_row(store->db, row)) {
		g_autofree char *file = database_printable(row, 0);
		g_autofree char *path = database_printable_or_null(row, 1);
		g_autofree char *module = database_printable_or_null(row, 2);

		visit(&(struct changed_line){ file, path, module,
					      MAX(sqlite3_column_int(row, 3), 0),
					      sqlite3_column_int(row, 4) },
		      data);
	}
}

void store_each_focus(struct store *store, void (*visit)(const struct store_focus *, void *),
		      void *data)
{
	sqlite3_stmt *row =
		database_query(store->db,
			       "SELECT function, module, location, size, weight, points "
			       "FROM focus ORDER BY location",
			       "");

	while (database_row(store->db, row)) {
		g_autofree char *function = database_printable(row, 0);
		g_autofree char *module = database_printable_or_null(row, 1);

		visit(&(struct store_focus){ function, module, sqlite3_column_int64(row, 2),
					     sqlite3_column_int64(row, 3),
					     sqlite3_column_int(row, 4),
					     sqlite3_column_int(row, 5) },
		      data);
	}
}
