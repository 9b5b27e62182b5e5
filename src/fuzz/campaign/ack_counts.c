#include "fuzz/campaign/ack_counts.h"

#include "vm/transport/ack.h"

/* Of one call in one run. A reason may quote the request, so there is no end to them. */
#define MOST_REASONS 24

struct verdict {
	int error; /* as in struct store_ack */
	char *reason;
	uint64_t count;
};

struct ack_counts {
	GHashTable *verdicts; /* by struct syscall: a GArray of struct verdict */
};

struct ack_counts *ack_counts_new(void)
{
	struct ack_counts *counts = g_new(struct ack_counts, 1);

	counts->verdicts = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
	return counts;
}

void ack_counts_free(struct ack_counts *counts)
{
	if (!counts)
		return;
	g_hash_table_unref(counts->verdicts);
	g_free(counts);
}

static void clear_verdict(void *verdict)
{
	g_free(((struct verdict *)verdict)->reason);
}

static GArray *verdicts_of(struct ack_counts *counts, const struct syscall *syscall)
{
	GArray *verdicts = g_hash_table_lookup(counts->verdicts, syscall);

	if (!verdicts) {
		verdicts = g_array_new(false, false, sizeof(struct verdict));
		g_array_set_clear_func(verdicts, clear_verdict);
		g_hash_table_insert(counts->verdicts, (void *)syscall, verdicts);
	}
	return verdicts;
}

static bool count_known(GArray *verdicts, int error, const char *reason)
{
	for (size_t i = 0; i < verdicts->len; i++) {
		struct verdict *verdict = &g_array_index(verdicts, struct verdict, i);

		if (verdict->error == error && g_str_equal(verdict->reason, reason)) {
			verdict->count++;
			return true;
		}
	}
	return false;
}

void ack_counts_add(struct ack_counts *counts, const struct syscall *syscall,
		    const struct call_result *result)
{
	GArray *verdicts = verdicts_of(counts, syscall);
	int error = result->has_ack ? result->ack.error
				    : call_result_error(result) ?: STORE_NO_VERDICT;
	g_autofree char *reason = ack_reason(&result->ack);

	if (count_known(verdicts, error, reason))
		return;
	if (verdicts->len >= MOST_REASONS) {
		*reason = '\0';
		if (count_known(verdicts, error, reason))
			return;
	}
	struct verdict verdict = { error, g_steal_pointer(&reason), 1 };
	g_array_append_val(verdicts, verdict);
}

void ack_counts_save(struct ack_counts *counts, struct store *store)
{
	GHashTableIter each;
	void *key, *value;

	g_hash_table_iter_init(&each, counts->verdicts);
	while (g_hash_table_iter_next(&each, &key, &value)) {
		const struct syscall *syscall = key;
		GArray *verdicts = value;

		for (size_t i = 0; i < verdicts->len; i++) {
			struct verdict *verdict = &g_array_index(verdicts, struct verdict, i);

			if (verdict->count)
				store_count_ack(store, &(struct store_ack){
							       syscall->name, verdict->error,
							       verdict->reason, verdict->count });
			verdict->count = 0;
		}
	}
}
