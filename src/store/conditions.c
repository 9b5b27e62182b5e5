#include "store/conditions.h"

#define add_clause(clauses, ...) g_ptr_array_add(clauses, g_strdup_printf(__VA_ARGS__))

static sqlite3_stmt *query_all(struct database *db)
{
	return database_query(db, "SELECT name, value, digest FROM conditions ORDER BY rowid", "");
}

static void add(struct database *db, const struct store_condition *condition)
{
	database_do(db, "INSERT OR REPLACE INTO conditions VALUES (?, ?, ?)", "sss",
		    condition->name, condition->value, condition->digest);
}

void conditions_record(struct database *db, const struct store_run *run)
{
	database_do(db, "DELETE FROM conditions", "");
	for (size_t i = 0; i < run->condition_count; i++)
		add(db, &run->conditions[i]);
}

void conditions_copy(struct database *db, struct database *from)
{
	sqlite3_stmt *row = query_all(from);

	while (database_row(from, row)) {
		g_autofree char *name = database_printable(row, 0),
				*value = database_printable(row, 1);
		g_autofree char *digest = database_printable(row, 2);

		add(db, &(struct store_condition){ name, value, digest });
	}
}

static void compare_each(struct database *db, const struct store_run *run, GPtrArray *clauses)
{
	g_autofree bool *was_there = g_new0(bool, run->condition_count + 1);
	sqlite3_stmt *row = query_all(db);

	while (database_row(db, row)) {
		g_autofree char *name = database_printable(row, 0),
				*value = database_printable(row, 1);
		g_autofree char *digest = database_printable(row, 2);
		size_t i = 0;

		while (i < run->condition_count && !g_str_equal(run->conditions[i].name, name))
			i++;
		was_there[i] = true;
		if (i == run->condition_count)
			add_clause(clauses, "%s is left out", name);
		else if (!g_str_equal(run->conditions[i].value ?: "", value))
			add_clause(clauses, "%s was %s and is %s", name, value,
				   run->conditions[i].value);
		else if (!g_str_equal(run->conditions[i].digest ?: "", digest))
			add_clause(clauses, "%s has changed", name);
	}
	for (size_t i = 0; i < run->condition_count; i++)
		if (!was_there[i])
			add_clause(clauses, "%s is new", run->conditions[i].name);
}

char *conditions_compare(struct database *db, const struct store_run *run)
{
	g_autoptr(GPtrArray) clauses = g_ptr_array_new_null_terminated(1, g_free, true);
	bool has_rows = database_number(db, "SELECT count(*) FROM conditions");
	sqlite3_stmt *row = database_query(
		db,
		"SELECT coverage, kernel_digest != ?, (SELECT text FROM aim) IS NOT ? FROM measure",
		"ss", run->kernel_digest, run->steering);

	if (has_rows)
		compare_each(db, run, clauses);

	/* A campaign of a format before 4 has only the digests. */
	bool is_explained = clauses->len;
	while (database_row(db, row)) {
		g_autofree char *coverage = database_printable(row, 0);

		if (!is_explained && sqlite3_column_int(row, 1))
			add_clause(clauses,
				   "the kernel, a module, --sandbox or --arch has changed");
		if (!is_explained && sqlite3_column_int(row, 2))
			add_clause(clauses, "--focus or --watch has changed");
		if (!g_str_equal(coverage, run->coverage))
			add_clause(clauses, "--coverage was %s and is %s", coverage, run->coverage);
	}
	return g_strjoinv("; ", (char **)clauses->pdata);
}
