#include "store/focus_tally.h"

#include "base/order.h"

#include <stdlib.h>

struct part {
	uint32_t location, size;
	unsigned function; /* its index */
};

struct focus_tally {
	GArray *parts; /* by location */
	struct focus_count count;
};

static struct focus_function *function_of(struct focus_tally *tally, const struct part *part)
{
	return &g_array_index(tally->count.functions, struct focus_function, part->function);
}

static const char *keep_name(struct focus_tally *tally, char *name)
{
	g_ptr_array_add(tally->count.names, name);
	return name;
}

/* The index of the function that @row is a part of. @known has that, plus 1, by module and name. */
static unsigned find_function(struct focus_tally *tally, GHashTable *known, sqlite3_stmt *row)
{
	g_autofree char *name = database_printable(row, 2), *module = database_printable(row, 3);
	g_autofree char *key = g_strconcat(module, "\n", name, NULL);
	unsigned place = GPOINTER_TO_UINT(g_hash_table_lookup(known, key));

	if (!place) {
		struct focus_function function = {
			.name = keep_name(tally, g_steal_pointer(&name)),
			.module = *module ? keep_name(tally, g_steal_pointer(&module)) : NULL,
		};

		place = g_array_append_val(tally->count.functions, function)->len;
		g_hash_table_insert(known, g_steal_pointer(&key), GUINT_TO_POINTER(place));
	}
	return place - 1;
}

static void read_parts(struct focus_tally *tally, struct database *db)
{
	g_autoptr(GHashTable) known = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	sqlite3_stmt *row = database_query(db,
					   "SELECT location, size, function, module, weight, "
					   "points FROM focus ORDER BY location",
					   "");

	while (database_row(db, row)) {
		struct part part = { sqlite3_column_int64(row, 0), sqlite3_column_int64(row, 1),
				     find_function(tally, known, row) };
		struct focus_function *function = function_of(tally, &part);
		unsigned weight = sqlite3_column_int(row, 4), points = sqlite3_column_int(row, 5);

		function->weight = MAX(function->weight, weight);
		function->points += points;
		tally->count.points += points;
		g_array_append_val(tally->parts, part);
	}
}

struct focus_tally *focus_tally_new(struct database *db)
{
	struct focus_tally *tally = g_new0(struct focus_tally, 1);

	tally->parts = g_array_new(false, false, sizeof(struct part));
	tally->count.functions = g_array_new(false, false, sizeof(struct focus_function));
	tally->count.names = g_ptr_array_new_with_free_func(g_free);
	read_parts(tally, db);
	if (!tally->parts->len)
		return tally;
	sqlite3_stmt *row = database_query(db, "SELECT location FROM blocks", "");

	while (database_row(db, row))
		focus_tally_count(tally, sqlite3_column_int64(row, 0));
	return tally;
}

void focus_tally_free(struct focus_tally *tally)
{
	if (!tally)
		return;
	g_array_unref(tally->parts);
	g_array_unref(tally->count.functions);
	g_ptr_array_unref(tally->count.names);
	g_free(tally);
}

static int compare_to_part(const void *key, const void *element)
{
	const struct part *part = element;

	return order_span(*(const uint32_t *)key, part->location, part->size);
}

void focus_tally_count(struct focus_tally *tally, uint32_t location)
{
	const GArray *parts = tally->parts;
	const struct part *part = parts->len ? bsearch(&location, parts->data, parts->len,
						       sizeof(*part), compare_to_part)
					     : NULL;

	if (!part)
		return;
	tally->count.blocks++;
	if (!function_of(tally, part)->blocks++)
		tally->count.reached++;
}

struct focus_count focus_tally_copy(const struct focus_tally *tally)
{
	struct focus_count count = tally->count;

	count.functions = g_array_copy(count.functions);
	g_ptr_array_ref(count.names);
	return count;
}
