#include "fuzz/corpus/corpus.h"

#include "fuzz/signal_set.h"
#include "prog/text/text.h"

struct entry {
	struct prog *prog;
	size_t call;        /* that it was kept for, or else its last */
	uint64_t own_edge;  /* the last that it was the first to cover, or 0 */
	uint64_t found;     /* the weight of what it was the first to cover */
	uint64_t ticks;     /* 0 if this run has not measured it, */
	double stored_cost; /* and then this is its time, in usual jobs */
	uint64_t picks, rare_picks;
	struct proximity proximity;
	uint64_t energy_sum; /* of this entry and all before it */
};

struct corpus {
	struct store *store;
	uint8_t *filter;
	struct block_namer namer;
	struct weights *weights;
	GArray *entries;
	GHashTable *edges; /* to the number of programs that were kept with each */
	struct pairs *pairs;
	GArray *call_energies; /* by a call's index, the highest of a program that has it */
	unsigned max_energy;
};

static struct entry *entry_at(const struct corpus *corpus, size_t index)
{
	return &g_array_index(corpus->entries, struct entry, index);
}

static void weigh_entry(struct corpus *corpus, size_t index)
{
	struct entry *entry = entry_at(corpus, index);
	unsigned energy = parent_energy(corpus->weights, entry->proximity);

	entry->energy_sum = energy + (index ? entry[-1].energy_sum : 0);
	corpus->max_energy = MAX(corpus->max_energy, energy);
	for (size_t i = 0; i < prog_length(entry->prog); i++) {
		size_t call = prog_syscall(entry->prog, i)->index;

		g_array_set_size(corpus->call_energies, MAX(corpus->call_energies->len, call + 1));
		unsigned *highest = &g_array_index(corpus->call_energies, unsigned, call);
		*highest = MAX(*highest, energy);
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
	if (weights_cover(corpus->weights, edge)) {
		corpus->max_energy = 0;
		g_array_set_size(corpus->call_energies, 0);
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
			  struct weights *weights)
{
	struct corpus *corpus = g_new0(struct corpus, 1);

	corpus->store = store;
	corpus->filter = filter;
	corpus->namer = namer;
	corpus->weights = weights;
	corpus->call_energies = g_array_new(false, true, sizeof(unsigned));
	corpus->entries = g_array_new(false, false, sizeof(struct entry));
	g_array_set_clear_func(corpus->entries, clear_entry);
	corpus->edges = g_hash_table_new(signal_hash, NULL);
	corpus->pairs = pairs_new();
	store_each_edge(store, cover_stored, corpus);
	return corpus;
}

void corpus_free(struct corpus *corpus)
{
	if (!corpus)
		return;
	g_array_unref(corpus->entries);
	g_array_unref(corpus->call_energies);
	g_hash_table_unref(corpus->edges);
	pairs_free(corpus->pairs);
	g_free(corpus);
}

unsigned corpus_gain(const struct corpus *corpus, uint64_t signal)
{
	return g_hash_table_contains(corpus->edges, GSIZE_TO_POINTER(signal))
		       ? 0
		       : signal_weight(corpus->weights, signal);
}

void corpus_adopt(struct corpus *corpus, const struct prog *prog,
		  const struct store_program *stored)
{
	append(corpus, &(struct entry){ .prog = prog_clone(prog),
					.call = prog_length(prog) - 1,
					.found = stored->found,
					.stored_cost = stored->cost });
}

static uint64_t total_gain(const struct corpus *corpus, const GArray *signals)
{
	uint64_t gain = 0;

	for (size_t i = 0; i < signals->len; i++)
		gain += corpus_gain(corpus, signal_set_at(signals, i));
	return gain;
}

/* Edges that are no signal are stored too, since reports show all that the corpus covers. */
static void keep_signals(struct corpus *corpus, const GArray *signals, const char *program)
{
	for (size_t i = 0; i < signals->len; i++) {
		uint64_t signal = signal_set_at(signals, i);
		struct store_block block = { .location = wire_edge_to(signal) };

		if (signal_is_state(signal)) {
			states_keep(weights_states(corpus->weights), signal, program);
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
			       .found = total_gain(corpus, signals),
			       .ticks = time.ticks,
			       .proximity = weights_proximity(corpus->weights, signals, false) };

	if (!entry.found)
		return;
	for (size_t i = 0; i < signals->len; i++)
		if (corpus_gain(corpus, signal_set_at(signals, i)))
			entry.own_edge = signal_set_at(signals, i);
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
	uint64_t found = total_gain(corpus, signals);

	store_add_program(corpus->store, stored->text, found);
	store_set_cost(corpus->store, stored->text, cost_of(time));
	append(corpus,
	       &(struct entry){
		       .prog = prog_clone(prog),
		       .call = prog_length(prog) - 1,
		       .found = found + (stored->measured ? stored->found : 0),
		       .ticks = time.ticks,
		       .proximity = weights_proximity(corpus->weights, signals, stored->measured),
	       });
	keep_signals(corpus, signals, stored->text);
}

bool corpus_has_favoured(const struct corpus *corpus)
{
	return corpus->max_energy > 1;
}

bool corpus_favours_call(const struct corpus *corpus, const struct syscall *syscall)
{
	return syscall->index < corpus->call_energies->len &&
	       g_array_index(corpus->call_energies, unsigned, syscall->index) >
		       MAX(1, CORPUS_FAVOURED_SHARE * corpus->max_energy);
}

/* Any entry, with a chance in proportion to its energy. */
static struct entry *draw(const struct corpus *corpus, struct rng *rng)
{
	size_t low = 0, high = corpus->entries->len - 1;
	uint64_t point = rng_below(rng, entry_at(corpus, high)->energy_sum);

	while (low < high) {
		size_t middle = (low + high) / 2;

		if (entry_at(corpus, middle)->energy_sum > point)
			high = middle;
		else
			low = middle + 1;
	}
	return entry_at(corpus, low);
}

uint8_t *corpus_filter(const struct corpus *corpus)
{
	return corpus->filter;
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

/* High for a program that found much, and has seldom been a parent. */
static double novelty(G_GNUC_UNUSED const struct corpus *corpus, const struct entry *entry)
{
	return (1 + g_bit_storage(entry->found)) / (CORPUS_FREE_PICKS + entry->picks);
}

static double rarity(const struct corpus *corpus, const struct entry *entry)
{
	return 1.0 / (MAX(count_of(corpus, entry->own_edge), 1) * (1 + entry->rare_picks));
}

static struct entry *tournament(struct corpus *corpus, struct rng *rng, uint64_t usual_ticks,
				int size,
				double (*score)(const struct corpus *, const struct entry *))
{
	struct entry *best = draw(corpus, rng);

	while (--size) {
		struct entry *entry = draw(corpus, rng);

		if (score(corpus, entry) * speed_of(entry, usual_ticks) >
		    score(corpus, best) * speed_of(best, usual_ticks))
			best = entry;
	}
	return best;
}

struct parent corpus_pick(struct corpus *corpus, struct rng *rng, uint64_t usual_ticks)
{
	struct entry *entry = tournament(corpus, rng, usual_ticks, CORPUS_TOURNAMENT, novelty);

	entry->picks++;
	return (struct parent){ entry->prog, entry->call };
}

struct parent corpus_pick_rare(struct corpus *corpus, struct rng *rng, uint64_t usual_ticks)
{
	struct entry *entry = tournament(corpus, rng, usual_ticks, CORPUS_RARE_TOURNAMENT, rarity);

	entry->rare_picks++;
	return (struct parent){ entry->prog, entry->call };
}

const struct prog *corpus_pick_donor(struct corpus *corpus, struct rng *rng, uint64_t usual_ticks)
{
	/* The calls that would take a near program into the focus may be in a distant one. */
	if (weights_await_focus(corpus->weights) && rng_one_in(rng, FOCUS_ANY_DONOR_ONE_IN))
		return entry_at(corpus, rng_below(rng, corpus->entries->len))->prog;
	return corpus_pick(corpus, rng, usual_ticks).prog;
}
