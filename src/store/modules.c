#include "store/modules.h"

#include "base/order.h"
#include "crash/folder/names.h"
#include "crash/parse/modules.h"
#include "store/private.h"

#define LONGEST_REPORT (256 << 10)

/* A function, in the call graph. */
struct node {
	char *name, *module;
	uint64_t size;
	GPtrArray *callees;
	const struct node *nearest; /* the nearest reached caller: itself, another, or NULL */
	unsigned distance;
};

struct graph {
	GPtrArray *nodes;
	GHashTable *by_location;
};

void store_forget_modules(struct store *store)
{
	database_do(store->db, "UPDATE modules SET measured = 0", "");
	database_do(store->db, "DELETE FROM functions", "");
	database_do(store->db, "DELETE FROM callers", "");
}

void store_add_module(struct store *store, const char *name)
{
	database_do(store->db, "INSERT OR REPLACE INTO modules VALUES (?, 1)", "s", name);
}

void store_add_function(struct store *store, const struct store_function *function)
{
	database_do(store->db, "INSERT OR REPLACE INTO functions VALUES (?, ?, ?, ?)", "iiss",
		    (int64_t)function->location, (int64_t)function->size, function->name,
		    function->module);
}

void store_add_caller(struct store *store, uint32_t caller, uint32_t callee)
{
	database_do(store->db, "INSERT OR IGNORE INTO callers VALUES (?, ?)", "ii", (int64_t)caller,
		    (int64_t)callee);
}

static sqlite3_stmt *query_modules(struct database *db)
{
	return database_query(db, "SELECT name FROM modules WHERE measured ORDER BY rowid", "");
}

/* The parts of one function follow each other. The last column says whether one was reached. */
static sqlite3_stmt *query_functions(struct database *db)
{
	return database_query(db,
			      "SELECT name, module, location, size,"
			      "  EXISTS (SELECT * FROM blocks b WHERE b.location >= f.location"
			      "          AND b.location < f.location + f.size) OR"
			      "  EXISTS (SELECT * FROM seen_blocks b WHERE b.location >= f.location"
			      "          AND b.location < f.location + f.size) "
			      "FROM functions f ORDER BY module, name",
			      "");
}

static sqlite3_stmt *query_callers(struct database *db)
{
	return database_query(db, "SELECT caller, callee FROM callers", "");
}

void modules_copy(struct store *store, struct store *from)
{
	for (sqlite3_stmt *row = query_modules(from->db); database_row(from->db, row);) {
		g_autofree char *name = database_printable(row, 0);

		store_add_module(store, name);
	}
	for (sqlite3_stmt *row = query_functions(from->db); database_row(from->db, row);) {
		g_autofree char *name = database_printable(row, 0),
				*module = database_printable(row, 1);

		store_add_function(store, &(struct store_function){ name, module,
								    sqlite3_column_int64(row, 2),
								    sqlite3_column_int64(row, 3) });
	}
	for (sqlite3_stmt *row = query_callers(from->db); database_row(from->db, row);)
		store_add_caller(store, sqlite3_column_int64(row, 0), sqlite3_column_int64(row, 1));
}

static void free_node(void *data)
{
	struct node *node = data;

	g_free(node->name);
	g_free(node->module);
	g_ptr_array_unref(node->callees);
	g_free(node);
}

static void *location_in(sqlite3_stmt *row, int column)
{
	return GUINT_TO_POINTER(sqlite3_column_int64(row, column));
}

static void read_graph(struct database *db, struct graph *graph)
{
	struct node *node = NULL;

	for (sqlite3_stmt *row = query_functions(db); database_row(db, row);) {
		g_autofree char *name = database_printable(row, 0),
				*module = database_printable(row, 1);

		if (!node || !g_str_equal(node->name, name) || !g_str_equal(node->module, module)) {
			node = g_new(struct node, 1);
			*node = (struct node){ g_steal_pointer(&name), g_steal_pointer(&module),
					       .callees = g_ptr_array_new() };
			g_ptr_array_add(graph->nodes, node);
		}
		node->size += (uint32_t)sqlite3_column_int64(row, 3);
		if (sqlite3_column_int(row, 4))
			node->nearest = node;
		g_hash_table_insert(graph->by_location, location_in(row, 2), node);
	}
	for (sqlite3_stmt *row = query_callers(db); database_row(db, row);) {
		struct node *caller = g_hash_table_lookup(graph->by_location, location_in(row, 0));
		struct node *callee = g_hash_table_lookup(graph->by_location, location_in(row, 1));

		if (caller && callee)
			g_ptr_array_add(caller->callees, callee);
	}
}

/* Breadth first, from all reached functions at once. */
static void find_nearest_callers(const GPtrArray *nodes)
{
	GQueue pending = G_QUEUE_INIT;

	for (size_t i = 0; i < nodes->len; i++)
		if (((const struct node *)nodes->pdata[i])->nearest)
			g_queue_push_tail(&pending, nodes->pdata[i]);
	for (const struct node *caller; (caller = g_queue_pop_head(&pending));) {
		for (size_t i = 0; i < caller->callees->len; i++) {
			struct node *callee = caller->callees->pdata[i];

			if (callee->nearest)
				continue;
			callee->nearest = caller->nearest;
			callee->distance = caller->distance + 1;
			g_queue_push_tail(&pending, callee);
		}
	}
}

static int compare_sizes(const void *a, const void *b)
{
	const struct module_function *x = a, *y = b;

	return ORDER(y->size, x->size) ?: strcmp(x->name, y->name);
}

static void clear_function(void *data)
{
	struct module_function *function = data;

	g_free(function->name);
	g_free(function->caller);
}

/* Takes @name. */
static struct module_count count_module(const GPtrArray *nodes, char *name)
{
	struct module_count count = { name, .unreached = g_array_new(
						    false, false, sizeof(struct module_function)) };

	g_array_set_clear_func(count.unreached, clear_function);
	for (size_t i = 0; i < nodes->len; i++) {
		const struct node *node = nodes->pdata[i];

		if (!g_str_equal(node->module, name))
			continue;
		count.functions++;
		if (node->nearest == node)
			continue;
		struct module_function function = { g_strdup(node->name), node->size,
						    node->nearest ? g_strdup(node->nearest->name)
								  : NULL,
						    node->distance };
		g_array_append_val(count.unreached, function);
	}
	count.reached = count.functions - count.unreached->len;
	g_array_sort(count.unreached, compare_sizes);
	return count;
}

static enum answer is_in_modules(struct store *store, const struct crash_count *crash,
				 GHashTable *names)
{
	g_autofree char *report = store_crash_file(store, crash, CRASH_FILE_REPORT, LONGEST_REPORT,
						   false, &(uint64_t){ 0 });
	g_autoptr(GArray) frames = modules_frames(report ?: "");

	for (size_t i = 0; i < frames->len; i++) {
		const char *module = g_array_index(frames, struct stack_frame, i).module;

		if (module && g_hash_table_contains(names, module))
			return ANSWER_YES;
	}
	/* The finding of an oracle has no stack, so nothing tells whose code was at fault. */
	return frames->len ? ANSWER_NO : ANSWER_UNKNOWN;
}

/* A campaign keeps its crashes, so the modules of earlier runs count too. */
static void sort_out_crashes(struct store *store, GArray *crashes)
{
	g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	sqlite3_stmt *row = database_query(store->db, "SELECT name FROM modules", "");

	while (database_row(store->db, row))
		g_hash_table_add(names, database_printable(row, 0));
	for (size_t i = 0; g_hash_table_size(names) && i < crashes->len; i++) {
		struct crash_count *crash = &g_array_index(crashes, struct crash_count, i);

		crash->in_modules = is_in_modules(store, crash, names);
	}
}

static void clear_module(void *data)
{
	struct module_count *module = data;

	g_free(module->name);
	g_array_unref(module->unreached);
}

void modules_summarise(struct store *store, struct summary *summary)
{
	g_autoptr(GPtrArray) nodes = g_ptr_array_new_with_free_func(free_node);
	g_autoptr(GHashTable) by_location = g_hash_table_new(NULL, NULL);
	GArray *modules = summary->modules = g_array_new(false, false, sizeof(struct module_count));

	g_array_set_clear_func(modules, clear_module);
	read_graph(store->db, &(struct graph){ nodes, by_location });
	find_nearest_callers(nodes);
	for (sqlite3_stmt *row = query_modules(store->db); database_row(store->db, row);) {
		struct module_count module = count_module(nodes, database_printable(row, 0));

		g_array_append_val(modules, module);
	}
	sort_out_crashes(store, summary->crashes);
}
