#include "gate/output/samples.h"

/* Each table has an array of samples for the name of a call. */
struct samples {
	GMutex lock;
	GHashTable *run;
	GHashTable *round; /* the latest, or NULL */
};

static GHashTable *table_new(void)
{
	return g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
				     (GDestroyNotify)g_ptr_array_unref);
}

struct samples *samples_new(void)
{
	struct samples *samples = g_new0(struct samples, 1);

	g_mutex_init(&samples->lock);
	samples->run = table_new();
	return samples;
}

void samples_free(struct samples *samples)
{
	if (!samples)
		return;
	g_clear_pointer(&samples->round, g_hash_table_unref);
	g_hash_table_unref(samples->run);
	g_mutex_clear(&samples->lock);
	g_free(samples);
}

static void keep(GHashTable *table, struct sample *sample)
{
	GPtrArray *kept = g_hash_table_lookup(table, sample->call);

	if (!kept) {
		kept = sample_array_new();
		g_hash_table_insert(table, g_strdup(sample->call), kept);
	}
	if (kept->len < MOST_SAMPLES)
		g_ptr_array_add(kept, sample_ref(sample));
}

void samples_add(struct samples *samples, const struct event *event)
{
	if (!event->sample)
		return;

	G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&samples->lock);
	struct sample *sample = sample_new(event);
	keep(samples->run, sample);
	if (samples->round)
		keep(samples->round, sample);
	sample_unref(sample);
}

void samples_start_round(struct samples *samples)
{
	G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&samples->lock);

	g_clear_pointer(&samples->round, g_hash_table_unref);
	samples->round = table_new();
}

/* Samples past a round's count came after it, as when the server shut down. */
void samples_explain(const struct samples *samples, bool in_round, const struct count *count,
		     struct finding *finding)
{
	GHashTable *table = in_round && samples->round ? samples->round : samples->run;
	const GPtrArray *kept = g_hash_table_lookup(table, count->call);

	if (kept)
		finding_add_samples(finding, (struct sample **)kept->pdata,
				    MIN(kept->len, count->made), count->made);
}
