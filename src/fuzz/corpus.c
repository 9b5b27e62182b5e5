#include "fuzz/corpus.h"

#include "fuzz/edges.h"
#include "prog/text.h"

#define CONTESTANTS 3

struct entry {
	struct prog *prog;
	uint64_t found; /* edges that it was the first to cover */
	uint64_t ticks; /* 0 if not known */
	uint64_t picks;
};

struct corpus {
	struct store *store;
	uint8_t *filter;
	struct block_namer namer;
	GArray *entries;
	GHashTable *edges;
};

static bool cover(struct corpus *corpus, uint64_t edge)
{
	filter_set(corpus->filter, edge, true);
	return g_hash_table_add(corpus->edges, GSIZE_TO_POINTER(edge));
}

static void cover_stored(uint64_t edge, void *corpus)
{
	cover(corpus, edge);
}

static guint hash_edge(const void *edge)
{
	return wire_edge_hash(GPOINTER_TO_SIZE(edge));
}

static void clear_entry(void *entry)
{
	prog_free(((struct entry *)entry)->prog);
}

struct corpus *corpus_new(struct store *store, uint8_t *filter, struct block_namer namer)
{
	struct corpus *corpus = g_new0(struct corpus, 1);

	corpus->store = store;
	corpus->filter = filter;
	corpus->namer = namer;
	corpus->entries = g_array_new(false, false, sizeof(struct entry));
	g_array_set_clear_func(corpus->entries, clear_entry);
	corpus->edges = g_hash_table_new(hash_edge, NULL);
	store_each_edge(store, cover_stored, corpus);
	return corpus;
}

void corpus_free(struct corpus *corpus)
{
	if (!corpus)
		return;
	g_array_unref(corpus->entries);
	g_hash_table_unref(corpus->edges);
	g_free(corpus);
}

bool corpus_covers(const struct corpus *corpus, uint64_t edge)
{
	return g_hash_table_contains(corpus->edges, GSIZE_TO_POINTER(edge));
}

void corpus_adopt(struct corpus *corpus, struct prog *prog, uint64_t found)
{
	struct entry entry = { .prog = prog, .found = found };

	g_array_append_val(corpus->entries, entry);
}

/* Returns how many were new. */
static uint64_t add_edges(struct corpus *corpus, const GArray *edges)
{
	uint64_t found = 0;

	for (size_t i = 0; i < edges->len; i++) {
		uint64_t edge = edges_at(edges, i);
		struct store_block block = { .location = wire_edge_to(edge) };

		if (!cover(corpus, edge))
			continue;
		found++;
		corpus->namer.name(&block, corpus->namer.data);
		store_add_edge(corpus->store, edge);
		store_add_block(corpus->store, &block);
	}
	return found;
}

void corpus_add(struct corpus *corpus, const struct prog *prog, const GArray *edges, uint64_t ticks)
{
	g_autoptr(GString) text = g_string_new(NULL);
	struct entry entry = { .found = add_edges(corpus, edges), .ticks = ticks };

	prog_print(prog, text);
	if (entry.found && store_add_program(corpus->store, text->str, entry.found)) {
		entry.prog = prog_clone(prog);
		g_array_append_val(corpus->entries, entry);
	}
}

void corpus_restore(struct corpus *corpus, const struct prog *prog, const char *text,
		    const GArray *edges)
{
	uint64_t found = add_edges(corpus, edges);

	store_add_program(corpus->store, text, found);
	corpus_adopt(corpus, prog_clone(prog), found);
}

/* New ground, little tried, and quick to run. */
static double promise(const struct entry *entry, uint64_t usual_ticks)
{
	double slowness = 1 + (double)entry->ticks / (usual_ticks + 1);

	return (1 + g_bit_storage(entry->found)) / ((4.0 + entry->picks) * slowness);
}

const struct prog *corpus_pick(struct corpus *corpus, struct rng *rng, uint64_t usual_ticks)
{
	struct entry *best = NULL;

	for (int i = 0; i < CONTESTANTS && corpus->entries->len; i++) {
		struct entry *entry = &g_array_index(corpus->entries, struct entry,
						     rng_below(rng, corpus->entries->len));

		if (!best || promise(entry, usual_ticks) > promise(best, usual_ticks))
			best = entry;
	}
	if (!best)
		return NULL;
	best->picks++;
	return best->prog;
}
