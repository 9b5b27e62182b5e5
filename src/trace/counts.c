#include "trace/counts.h"

#include <string.h>

struct counts {
	GHashTable *by_call;
};

static void free_count(void *count)
{
	g_free(((struct count *)count)->call);
	g_free(count);
}

struct counts *counts_new(void)
{
	struct counts *counts = g_new(struct counts, 1);

	counts->by_call = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, free_count);
	return counts;
}

void counts_free(struct counts *counts)
{
	if (counts)
		g_hash_table_unref(counts->by_call);
	g_free(counts);
}

struct count *counts_entry(struct counts *counts, const char *call)
{
	struct count *count = g_hash_table_lookup(counts->by_call, call);

	if (!count) {
		count = g_new0(struct count, 1);
		count->call = g_strdup(call);
		g_hash_table_insert(counts->by_call, count->call, count);
	}
	return count;
}

const struct count *counts_find(const struct counts *counts, const char *call)
{
	return g_hash_table_lookup(counts->by_call, call);
}

unsigned counts_size(const struct counts *counts)
{
	return g_hash_table_size(counts->by_call);
}

uint64_t counts_total(const struct counts *counts)
{
	g_autoptr(GPtrArray) all = counts_sorted(counts);
	uint64_t total = 0;

	for (unsigned i = 0; i < all->len; i++)
		total += ((const struct count *)all->pdata[i])->made;
	return total;
}

static int compare_calls(const void *a, const void *b)
{
	return strcmp((*(struct count *const *)a)->call, (*(struct count *const *)b)->call);
}

GPtrArray *counts_sorted(const struct counts *counts)
{
	GPtrArray *all = g_ptr_array_new();
	GHashTableIter each;
	void *count;

	g_hash_table_iter_init(&each, counts->by_call);
	while (g_hash_table_iter_next(&each, NULL, &count))
		if (((struct count *)count)->made)
			g_ptr_array_add(all, count);
	g_ptr_array_sort(all, compare_calls);
	return all;
}

struct counts *counts_since(const struct counts *counts, const struct counts *earlier)
{
	g_autoptr(GPtrArray) all = counts_sorted(counts);
	struct counts *added = counts_new();

	for (unsigned i = 0; i < all->len; i++) {
		const struct count *now = all->pdata[i];
		const struct count *then = earlier ? counts_find(earlier, now->call) : NULL;
		struct count *count = counts_entry(added, now->call);

		count->made = now->made - (then ? then->made : 0);
		/* A call may fail now that was entered before. */
		count->failed = MIN(now->failed - (then ? then->failed : 0), count->made);
		count->first = now->first;
	}
	return added;
}

void counts_add(struct counts *counts, const struct counts *more)
{
	g_autoptr(GPtrArray) all = counts_sorted(more);

	for (unsigned i = 0; i < all->len; i++) {
		const struct count *added = all->pdata[i];
		struct count *count = counts_entry(counts, added->call);

		if (!count->made)
			count->first = added->first;
		count->made += added->made;
		count->failed += added->failed;
	}
}

bool counts_is_kernels_own(const char *call)
{
	return !strcmp(call, "restart_syscall");
}
