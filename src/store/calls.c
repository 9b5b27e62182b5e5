/* How each call has fared. */
#include "store/private.h"
#include "store/store.h"

void store_count_outcome(struct store *store, const char *call, int error, uint64_t count)
{
	database_do(store->db,
		    "INSERT INTO outcomes VALUES (?, ?, ?) "
		    "ON CONFLICT DO UPDATE SET count = count + excluded.count",
		    "sii", call, (int64_t)error, count);
}

void store_count_ack(struct store *store, const struct store_ack *ack)
{
	database_do(store->db,
		    "INSERT INTO acks VALUES (?, ?, ?, ?) "
		    "ON CONFLICT DO UPDATE SET count = count + excluded.count",
		    "sisi", ack->call, (int64_t)ack->error, ack->reason, ack->count);
}

void store_each_call(struct store *store, void (*visit)(const struct store_call *, void *),
		     void *data)
{
	/*
	 * With max(), SQLite takes the bare columns from that row. An error with a reason tells
	 * more than one without, unless it is so rare that a mutation must have caused it.
	 */
	sqlite3_stmt *row = database_query(
		store->db,
		"SELECT call, total(count), total(count * (error = 0)), error, reason, netlink, "
		"  max(CASE WHEN error > 0 THEN count * iif(reason = '', 1, 4) ELSE -error / 2.0 "
		"END) "
		"FROM (SELECT call, error, reason, count, 1 AS netlink FROM acks UNION ALL "
		"  SELECT call, error, '', count, 0 FROM outcomes "
		"  WHERE call NOT IN (SELECT call FROM acks)) "
		"GROUP BY call",
		"");

	while (database_row(store->db, row)) {
		g_autofree char *name = database_printable(row, 0);
		g_autofree char *reason = database_printable(row, 4);

		visit(&(struct store_call){ name, sqlite3_column_int64(row, 1),
					    sqlite3_column_int64(row, 2),
					    sqlite3_column_int(row, 3), reason,
					    sqlite3_column_int(row, 5) },
		      data);
	}
}

static void clear_failure(void *data)
{
	struct call_failure *failure = data;

	g_free(failure->name);
	g_free(failure->reason);
}

static void add_call(const struct store_call *call, void *data)
{
	struct call_counts *counts = data;

	counts->tried++;
	counts->netlink_tried += call->is_netlink;
	counts->netlink_accepted += call->is_netlink && call->succeeded;
	if (call->succeeded)
		return;

	struct call_failure failure = { g_strdup(call->name), call->ran, call->error,
					g_strdup(call->reason) };
	g_array_append_val(counts->failures, failure);
}

/* The sort is stable, so calls that ran equally often stay in the order of their names. */
static int compare_failures(const void *a, const void *b)
{
	const struct call_failure *x = a, *y = b;

	return (x->tries < y->tries) - (x->tries > y->tries);
}

void store_summarise_calls(struct store *store, struct summary *summary)
{
	struct call_counts *counts = &summary->calls;

	counts->failures = g_array_new(false, false, sizeof(struct call_failure));
	g_array_set_clear_func(counts->failures, clear_failure);
	store_each_call(store, add_call, counts);
	g_array_sort(counts->failures, compare_failures);
}
