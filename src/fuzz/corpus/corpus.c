#include "fuzz/corpus/corpus.h"

#include "catalog/catalog.h"
#include "fuzz/signal_set.h"
#include "prog/text/text.h"

struct entry {
	struct prog *prog;
	uint64_t finders;   /* the calls that it was kept for, or else its last */
	uint64_t found;     /* the weight of what it was the first to cover */
	uint64_t ticks;     /* 0 if this run has not measured it, */
	double stored_cost; /* and then this is its time, in usual jobs */
	bool is_slow;
	struct proximity proximity;
	_Atomic uint64_t picks, rare_picks;
	_Atomic uint64_t sharers; /* later programs with the last edge that it was first to cover */
	_Atomic uint64_t energy_sums[SPEED_ANY + 1]; /* of this entry and all before it, by speed */
};

struct corpus {
	struct store *store;
	uint8_t *filter;
	struct block_namer namer;
	struct weights *weights;
	bool by_blocks;
	GHashTable *edges; /* to the entry that counts its sharers, or to NULL */

	struct entry **_Atomic entries;
	_Atomic size_t size;
	GPtrArray *arrays; /* each that @entries has been, since a reader may still be in it */

	_Atomic unsigned
		*call_energies; /* by a call's index, the highest of a program that has it */
	size_t call_count;
	_Atomic unsigned max_energy;
	_Atomic bool awaits_focus;
};

static struct entry *entry_at(const struct corpus *corpus, size_t index)
{
	return corpus->entries[index];
}

static void weigh_entry(struct corpus *corpus, size_t index)
{
	struct entry *entry = entry_at(corpus, index);
	unsigned energy = parent_energy(corpus->weights, entry->proximity);

	for (enum speed speed = 0; speed <= SPEED_ANY; speed++)
		entry->energy_sums[speed] =
			(speed == (entry->is_slow ? SPEED_QUICK : SPEED_SLOW) ? 0 : energy) +
			(index ? entry_at(corpus, index - 1)->energy_sums[speed] : 0);
	corpus->max_energy = MAX(corpus->max_energy, energy);
	for (size_t i = 0; i < prog_length(entry->prog); i++) {
		_Atomic unsigned *highest =
			&corpus->call_energies[prog_syscall(entry->prog, i)->index];

		*highest = MAX(*highest, energy);
	}
}

static struct entry *append(struct corpus *corpus, const struct entry *entry)
{
	const size_t size = corpus->size;

	/* The array is full at each power of two. */
	if (!(size & (size - 1))) {
		struct entry **larger = g_new(struct entry *, 2 * size + 1);

		for (size_t i = 0; i < size; i++)
			larger[i] = entry_at(corpus, i);
		g_ptr_array_add(corpus->arrays, larger);
		corpus->entries = larger;
	}
	corpus->entries[size] = g_memdup2(entry, sizeof(*entry));
	weigh_entry(corpus, size);
	corpus->size = size + 1;
	return entry_at(corpus, size);
}

static uint64_t as_kept(const struct corpus *corpus, uint64_t edge)
{
	return corpus->by_blocks ? wire_edge(0, wire_edge_to(edge)) : edge;
}

static bool cover(struct corpus *corpus, uint64_t edge)
{
	void *owner;

	if (weights_cover(corpus->weights, edge)) {
		corpus->awaits_focus = weights_await_focus(corpus->weights);
		corpus->max_energy = 0;
		for (size_t i = 0; i < corpus->call_count; i++)
			corpus->call_energies[i] = 0;
		for (size_t i = 0; i < corpus->size; i++)
			weigh_entry(corpus, i);
	}
	if (!g_hash_table_lookup_extended(corpus->edges, GSIZE_TO_POINTER(edge), NULL, &owner))
		return g_hash_table_insert(corpus->edges, GSIZE_TO_POINTER(edge), NULL);
	if (owner)
		((struct entry *)owner)->sharers++;
	return false;
}

static void cover_stored(uint64_t edge, void *corpus)
{
	cover(corpus, as_kept(corpus, edge));
}

struct corpus *corpus_new(const struct catalog *catalog, struct store *store, uint8_t *filter,
			  struct block_namer namer, struct weights *weights, bool by_blocks)
{
	struct corpus *corpus = g_new0(struct corpus, 1);

	corpus->store = store;
	corpus->filter = filter;
	corpus->namer = namer;
	corpus->weights = weights;
	corpus->by_blocks = by_blocks;
	corpus->edges = g_hash_table_new(signal_hash, NULL);
	corpus->arrays = g_ptr_array_new_with_free_func(g_free);
	corpus->call_count = catalog_syscall_count(catalog);
	corpus->call_energies = g_new0(_Atomic unsigned, corpus->call_count);
	corpus->awaits_focus = weights_await_focus(weights);
	store_each_edge(store, cover_stored, corpus);
	return corpus;
}

void corpus_free(struct corpus *corpus)
{
	if (!corpus)
		return;
	for (size_t i = 0; i < corpus->size; i++) {
		prog_free(entry_at(corpus, i)->prog);
		g_free(entry_at(corpus, i));
	}
	g_ptr_array_unref(corpus->arrays);
	g_free(corpus->call_energies);
	g_hash_table_unref(corpus->edges);
	g_free(corpus);
}

unsigned corpus_gain(const struct corpus *corpus, uint64_t signal)
{
	return g_hash_table_contains(corpus->edges, GSIZE_TO_POINTER(as_kept(corpus, signal)))
		       ? 0
		       : signal_weight(corpus->weights, signal);
}

void corpus_hide(struct corpus *corpus, uint64_t signal)
{
	wire_filter_add(corpus->filter, signal);
	if (corpus->by_blocks)
		wire_filter_add(corpus->filter, wire_edge(WIRE_FROM_KNOWN, wire_edge_to(signal)));
}

void corpus_adopt(struct corpus *corpus, const struct prog *prog,
		  const struct store_program *stored)
{
	append(corpus, &(struct entry){ .prog = prog_clone(prog),
					.finders = 1ull << (prog_length(prog) - 1),
					.is_slow = stored->cost >= CORPUS_SLOW_COST,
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
		corpus_hide(corpus, signal);
		signal = as_kept(corpus, signal);
		if (cover(corpus, signal)) {
			corpus->namer.name(&block, corpus->namer.data);
			store_add_edge(corpus->store, signal);
			store_add_block(corpus->store, &block);
		}
	}
}

static double cost_of(uint64_t ticks, uint64_t usual_ticks)
{
	return (double)ticks / (usual_ticks + 1);
}

void corpus_add(struct corpus *corpus, const struct prog *prog, const GArray *signals,
		const struct measurement *measured)
{
	g_autoptr(GString) text = g_string_new(NULL);
	struct entry entry = { .finders = measured->finders,
			       .found = total_gain(corpus, signals),
			       .ticks = measured->ticks,
			       .is_slow = measured->is_slow,
			       .proximity = weights_proximity(corpus->weights, signals, false) };
	struct entry *added = NULL;
	uint64_t own_edge = 0;

	if (!entry.found)
		return;
	for (size_t i = 0; i < signals->len; i++)
		if (corpus_gain(corpus, signal_set_at(signals, i)))
			own_edge = as_kept(corpus, signal_set_at(signals, i));
	prog_print(prog, text);
	if (store_add_program(corpus->store, text->str, entry.found)) {
		entry.prog = prog_clone(prog);
		added = append(corpus, &entry);
	}
	store_set_cost(corpus->store, text->str, cost_of(measured->ticks, measured->usual_ticks));
	keep_signals(corpus, signals, text->str);
	if (!signal_is_state(own_edge))
		g_hash_table_insert(corpus->edges, GSIZE_TO_POINTER(own_edge), added);
}

void corpus_restore(struct corpus *corpus, const struct prog *prog,
		    const struct store_program *stored, const GArray *signals,
		    const struct measurement *measured)
{
	uint64_t found = total_gain(corpus, signals);

	store_add_program(corpus->store, stored->text, found);
	store_set_cost(corpus->store, stored->text,
		       cost_of(measured->ticks, measured->usual_ticks));
	append(corpus,
	       &(struct entry){
		       .prog = prog_clone(prog),
		       .finders = measured->finders,
		       .found = found + (stored->measured ? stored->found : 0),
		       .ticks = measured->ticks,
		       .is_slow = measured->is_slow,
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
	return corpus->call_energies[syscall->index] >
	       MAX(1, CORPUS_FAVOURED_SHARE * corpus->max_energy);
}

/* Any entry, with a chance in proportion to its energy. */
static struct entry *draw(const struct corpus *corpus, struct parent_request request)
{
	size_t low = 0, high = corpus->size - 1;
	uint64_t point = rng_below(request.rng, entry_at(corpus, high)->energy_sums[request.speed]);

	while (low < high) {
		size_t middle = (low + high) / 2;

		if (entry_at(corpus, middle)->energy_sums[request.speed] > point)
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
	return corpus->size;
}

bool corpus_has_programs(const struct corpus *corpus, enum speed speed)
{
	const size_t size = corpus->size;

	return size && entry_at(corpus, size - 1)->energy_sums[speed];
}

struct parent corpus_at(const struct corpus *corpus, size_t index)
{
	const struct entry *entry = entry_at(corpus, index);

	return (struct parent){ entry->prog, g_bit_storage(entry->finders) - 1 };
}

static double speed_of(const struct entry *entry, uint64_t usual_ticks)
{
	return 1 / (1 + entry->stored_cost + cost_of(entry->ticks, usual_ticks));
}

/* High for a program that found much, and has seldom been a parent. */
static double novelty(const struct entry *entry)
{
	return (1 + g_bit_storage(entry->found)) / (CORPUS_FREE_PICKS + entry->picks);
}

static double rarity(const struct entry *entry)
{
	return 1.0 / ((1 + entry->sharers) * (1 + entry->rare_picks));
}

static struct entry *tournament(struct corpus *corpus, struct parent_request request, int size,
				double (*score)(const struct entry *))
{
	struct entry *best = NULL;
	double best_score = 0;

	while (size--) {
		struct entry *entry = draw(corpus, request);
		double its_score = score(entry) * speed_of(entry, request.usual_ticks);

		if (!best || its_score > best_score) {
			best = entry;
			best_score = its_score;
		}
	}
	return best;
}

static struct parent as_parent(const struct entry *entry, struct rng *rng)
{
	uint64_t finders = entry->finders;

	for (int passed = rng_below(rng, __builtin_popcountll(finders)); passed; passed--)
		finders &= finders - 1;
	return (struct parent){ entry->prog, __builtin_ctzll(finders) };
}

struct parent corpus_pick(struct corpus *corpus, struct parent_request request)
{
	struct entry *entry = tournament(corpus, request, CORPUS_TOURNAMENT, novelty);

	entry->picks++;
	return as_parent(entry, request.rng);
}

struct parent corpus_pick_rare(struct corpus *corpus, struct parent_request request)
{
	struct entry *entry = tournament(corpus, request, CORPUS_RARE_TOURNAMENT, rarity);

	entry->rare_picks++;
	return as_parent(entry, request.rng);
}

const struct prog *corpus_pick_donor(struct corpus *corpus, struct parent_request request)
{
	/* The calls that would take a near program into the focus may be in a distant one. */
	if (corpus->awaits_focus && rng_one_in(request.rng, FOCUS_ANY_DONOR_ONE_IN))
		return entry_at(corpus, rng_below(request.rng, corpus->size))->prog;
	return tournament(corpus, request, CORPUS_DONOR_TOURNAMENT, novelty)->prog;
}
