#include "store/focus_tally.h"

#include "base/order.h"
#include "store/private.h"

#include <stdlib.h>

struct part {
	uint32_t location, size;
	unsigned function; /* its index */
};

struct focus_tally {
	GArray *parts;      /* by location */
	GHashTable *places; /* while it is read: by module and name, a function's index plus 1 */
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

/* The index of the function that @stored is a part of. */
static unsigned find_function(struct focus_tally *tally, const struct store_focus *stored)
{
	g_autofree char *key = g_strconcat(stored->module ?: "", "\n", stored->function, NULL);
	unsigned place = GPOINTER_TO_UINT(g_hash_table_lookup(tally->places, key));

	if (!place) {
		struct focus_function function = {
			.name = keep_name(tally, g_strdup(stored->function)),
			.module = keep_name(tally, g_strdup(stored->module)),
		};

		place = g_array_append_val(tally->count.functions, function)->len;
		g_hash_table_insert(tally->places, g_steal_pointer(&key), GUINT_TO_POINTER(place));
	}
	return place - 1;
}

static void add_part(const struct store_focus *stored, void *data)
{
	struct focus_tally *tally = data;
	struct part part = { stored->location, stored->size, find_function(tally, stored) };
	struct focus_function *function = function_of(tally, &part);

	function->weight = MAX(function->weight, stored->weight);
	function->points += stored->points;
	tally->count.points += stored->points;
	g_array_append_val(tally->parts, part);
}

static void see_block(const struct store_block *block, void *tally)
{
	focus_tally_see(tally, block->location);
}

struct focus_tally *focus_tally_new(struct store *store)
{
	struct focus_tally *tally = g_new0(struct focus_tally, 1);

	tally->parts = g_array_new(false, false, sizeof(struct part));
	tally->count.functions = g_array_new(false, false, sizeof(struct focus_function));
	tally->count.names = g_ptr_array_new_with_free_func(g_free);
	tally->places = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	store_each_focus(store, add_part, tally);
	g_clear_pointer(&tally->places, g_hash_table_unref);
	if (!tally->parts->len)
		return tally;
	store_each_seen_block(store, see_block, tally);

	sqlite3_stmt *row = database_query(store->db, "SELECT location FROM blocks", "");

	while (database_row(store->db, row))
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

static const struct part *part_at(const struct focus_tally *tally, uint32_t location)
{
	const GArray *parts = tally->parts;

	return parts->len ? bsearch(&location, parts->data, parts->len, sizeof(struct part),
				    compare_to_part)
			  : NULL;
}

void focus_tally_see(struct focus_tally *tally, uint32_t location)
{
	const struct part *part = part_at(tally, location);

	if (part)
		function_of(tally, part)->was_seen = true;
}

void focus_tally_count(struct focus_tally *tally, uint32_t location)
{
	const struct part *part = part_at(tally, location);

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
