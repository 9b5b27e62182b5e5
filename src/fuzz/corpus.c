#include "fuzz/corpus.h"

#include "fuzz/edges.h"
#include "prog/text/text.h"

#define CONTESTANTS 3
#define RARE_CONTESTANTS 8

/* A program leads if it pulls at least this share of what the strongest does. */
#define LEADING_SHARE 0.25

struct entry {
	struct prog *prog;
	size_t call;        /* that it was kept for, or else its last */
	uint64_t own_edge;  /* the last that it was the first to cover, or 0 */
	uint64_t found;     /* the worth of what it was the first to cover */
	uint64_t ticks;     /* 0 if it has not run in this run, */
	double stored_cost; /* and then this says how many times the usual it takes */
	uint64_t picks, rare_picks;
	struct nearness nearness;
	uint64_t pull_so_far; /* of this entry and all before it */
};

struct corpus {
	struct store *store;
	uint8_t *filter;
	struct block_namer namer;
	struct aim *aim;
	GArray *entries;
	GHashTable *edges; /* to the number of programs that were kept with each */
	struct pairs *pairs;
	GArray *call_pulls; /* by a call's index, the strongest of a program that has it */
	unsigned strongest_pull;
};

static struct entry *entry_at(const struct corpus *corpus, size_t index)
{
	return &g_array_index(corpus->entries, struct entry, index);
}

static void weigh_entry(struct corpus *corpus, size_t index)
{
	struct entry *entry = entry_at(corpus, index);
	unsigned pull = aim_pull(corpus->aim, entry->nearness);

	entry->pull_so_far = pull + (index ? entry[-1].pull_so_far : 0);
	corpus->strongest_pull = MAX(corpus->strongest_pull, pull);
	for (size_t i = 0; i < prog_length(entry->prog); i++) {
		size_t call = prog_syscall(entry->prog, i)->index;

		g_array_set_size(corpus->call_pulls, MAX(corpus->call_pulls->len, call + 1));
		unsigned *strongest = &g_array_index(corpus->call_pulls, unsigned, call);
		*strongest = MAX(*strongest, pull);
	}
}

static void append(struct corpus *corpus, const struct entry *entry)
{
	g_array_append_vals(corpus->entries, entry, 1);
	pairs_learn(corpus->pairs, entry->prog, entry->call);
	weigh_entry(corpus, corpus->entries->len - 1);
}

static size_t count_of(const struct corpus *corpus, uint64_t edge)
{
	return GPOINTER_TO_SIZE(g_hash_table_lookup(corpus->edges, GSIZE_TO_POINTER(edge)));
}

static bool cover(struct corpus *corpus, uint64_t edge)
{
	if (aim_cover(corpus->aim, edge)) {
		corpus->strongest_pull = 0;
		g_array_set_size(corpus->call_pulls, 0);
		for (size_t i = 0; i < corpus->entries->len; i++)
			weigh_entry(corpus, i);
	}
	return g_hash_table_insert(corpus->edges, GSIZE_TO_POINTER(edge),
				   GSIZE_TO_POINTER(count_of(corpus, edge) + 1));
}

static void cover_stored(uint64_t edge, void *corpus)
{
	cover(corpus, edge);
}

static void clear_entry(void *entry)
{
	prog_free(((struct entry *)entry)->prog);
}

struct corpus *corpus_new(struct store *store, uint8_t *filter, struct block_namer namer,
			  struct aim *aim)
{
	struct corpus *corpus = g_new0(struct corpus, 1);

	corpus->store = store;
	corpus->filter = filter;
	corpus->namer = namer;
	corpus->aim = aim;
	corpus->call_pulls = g_array_new(false, true, sizeof(unsigned));
	corpus->entries = g_array_new(false, false, sizeof(struct entry));
	g_array_set_clear_func(corpus->entries, clear_entry);
	corpus->edges = g_hash_table_new(edges_hash, NULL);
	corpus->pairs = pairs_new();
	store_each_edge(store, cover_stored, corpus);
	return corpus;
}

void corpus_free(struct corpus *corpus)
{
	if (!corpus)
		return;
	g_array_unref(corpus->entries);
	g_array_unref(corpus->call_pulls);
	g_hash_table_unref(corpus->edges);
	pairs_free(corpus->pairs);
	g_free(corpus);
}

unsigned corpus_worth(const struct corpus *corpus, uint64_t signal)
{
	return g_hash_table_contains(corpus->edges, GSIZE_TO_POINTER(signal))
		       ? 0
		       : aim_worth(corpus->aim, signal);
}

void corpus_adopt(struct corpus *corpus, const struct prog *prog,
		  const struct store_program *stored)
{
	append(corpus, &(struct entry){ .prog = prog_clone(prog),
					.call = prog_length(prog) - 1,
					.found = stored->found,
					.stored_cost = stored->cost });
}

static uint64_t total_worth(const struct corpus *corpus, const GArray *signals)
{
	uint64_t worth = 0;

	for (size_t i = 0; i < signals->len; i++)
		worth += corpus_worth(corpus, edges_at(signals, i));
	return worth;
}

/* Edges that are no signal are stored too, since reports show all that the corpus covers. */
static void keep_signals(struct corpus *corpus, const GArray *signals, const char *program)
{
	for (size_t i = 0; i < signals->len; i++) {
		uint64_t signal = edges_at(signals, i);
		struct store_block block = { .location = wire_edge_to(signal) };

		if (signal_is_state(signal)) {
			states_keep(aim_states(corpus->aim), signal, program);
			continue;
		}
		wire_filter_add(corpus->filter, signal);
		if (cover(corpus, signal)) {
			corpus->namer.name(&block, corpus->namer.data);
			store_add_edge(corpus->store, signal);
			store_add_block(corpus->store, &block);
		}
	}
}

static double cost_of(struct run_time time)
{
	return (double)time.ticks / (time.usual_ticks + 1);
}

void corpus_add(struct corpus *corpus, const struct prog *prog, size_t call, const GArray *signals,
		struct run_time time)
{
	g_autoptr(GString) text = g_string_new(NULL);
	struct entry entry = { .call = call,
			       .found = total_worth(corpus, signals),
			       .ticks = time.ticks,
			       .nearness = aim_nearness(corpus->aim, signals, false) };

	if (!entry.found)
		return;
	for (size_t i = 0; i < signals->len; i++)
		if (corpus_worth(corpus, edges_at(signals, i)))
			entry.own_edge = edges_at(signals, i);
	prog_print(prog, text);
	if (store_add_program(corpus->store, text->str, entry.found)) {
		entry.prog = prog_clone(prog);
		append(corpus, &entry);
	}
	store_set_cost(corpus->store, text->str, cost_of(time));
	keep_signals(corpus, signals, text->str);
}

void corpus_restore(struct corpus *corpus, const struct prog *prog,
		    const struct store_program *stored, const GArray *signals, struct run_time time)
{
	uint64_t found = total_worth(corpus, signals);

	store_add_program(corpus->store, stored->text, found);
	store_set_cost(corpus->store, stored->text, cost_of(time));
	append(corpus, &(struct entry){
			       .prog = prog_clone(prog),
			       .call = prog_length(prog) - 1,
			       .found = found + (stored->measured ? stored->found : 0),
			       .ticks = time.ticks,
			       .nearness = aim_nearness(corpus->aim, signals, stored->measured),
		       });
	keep_signals(corpus, signals, stored->text);
}

bool corpus_has_leads(const struct corpus *corpus)
{
	return corpus->strongest_pull > 1;
}

bool corpus_leads_with(const struct corpus *corpus, const struct syscall *syscall)
{
	return syscall->index < corpus->call_pulls->len &&
	       g_array_index(corpus->call_pulls, unsigned, syscall->index) >
		       MAX(1, LEADING_SHARE * corpus->strongest_pull);
}

/* Any entry, with a chance in proportion to its pull. */
static struct entry *draw(const struct corpus *corpus, struct rng *rng)
{
	size_t low = 0, high = corpus->entries->len - 1;
	uint64_t point = rng_below(rng, entry_at(corpus, high)->pull_so_far);

	while (low < high) {
		size_t middle = (low + high) / 2;

		if (entry_at(corpus, middle)->pull_so_far > point)
			high = middle;
		else
			low = middle + 1;
	}
	return entry_at(corpus, low);
}

size_t corpus_size(const struct corpus *corpus)
{
	return corpus->entries->len;
}

const struct pairs *corpus_pairs(const struct corpus *corpus)
{
	return corpus->pairs;
}

static double speed_of(const struct entry *entry, uint64_t usual_ticks)
{
	return 1 /
	       (1 + entry->stored_cost + cost_of((struct run_time){ entry->ticks, usual_ticks }));
}

/* New ground, and little tried. */
static double promise(G_GNUC_UNUSED const struct corpus *corpus, const struct entry *entry)
{
	return (1 + g_bit_storage(entry->found)) / (4.0 + entry->picks);
}

static double rarity(const struct corpus *corpus, const struct entry *entry)
{
	return 1.0 / (MAX(count_of(corpus, entry->own_edge), 1) * (1 + entry->rare_picks));
}

static struct entry *contest(struct corpus *corpus, struct rng *rng, uint64_t usual_ticks,
			     int contestants,
			     double (*score)(const struct corpus *, const struct entry *))
{
	struct entry *best = draw(corpus, rng);

	while (--contestants) {
		struct entry *entry = draw(corpus, rng);

		if (score(corpus, entry) * speed_of(entry, usual_ticks) >
		    score(corpus, best) * speed_of(best, usual_ticks))
			best = entry;
	}
	return best;
}

struct parent corpus_pick(struct corpus *corpus, struct rng *rng, uint64_t usual_ticks)
{
	struct entry *entry = contest(corpus, rng, usual_ticks, CONTESTANTS, promise);

	entry->picks++;
	return (struct parent){ entry->prog, entry->call };
}

struct parent corpus_pick_rare(struct corpus *corpus, struct rng *rng, uint64_t usual_ticks)
{
	struct entry *entry = contest(corpus, rng, usual_ticks, RARE_CONTESTANTS, rarity);

	entry->rare_picks++;
	return (struct parent){ entry->prog, entry->call };
}

const struct prog *corpus_pick_donor(struct corpus *corpus, struct rng *rng, uint64_t usual_ticks)
{
	/* What the near programs lack, on the way to a focus, must come from the far ones. */
	if (aim_is_approaching(corpus->aim) && rng_one_in(rng, 2))
		return entry_at(corpus, rng_below(rng, corpus->entries->len))->prog;
	return corpus_pick(corpus, rng, usual_ticks).prog;
}
