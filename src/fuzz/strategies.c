#include "fuzz/strategies.h"

#include "prog/generate/random.h"

#define MOST_PROPOSALS 16

/* Programs of one parent run in a row, while the emulator's caches hold their code. */
#define SIBLINGS 8

/*
 * Once programs lead toward the aim, fresh ones get at most this share, and each mutant has room
 * for so many calls more than its parent.
 */
#define LED_FRESH_SHARE 0.25
#define ROOM_TO_GROW 3

#define MOST_FAIL_NTH 48

static bool always(G_GNUC_UNUSED const struct strategies *s)
{
	return true;
}

static bool has_parents(const struct strategies *s)
{
	return s->corpus && corpus_size(s->corpus);
}

/* Under a focus or a watch, the aim alone says which parents are best. */
static bool is_free_to_choose(const struct strategies *s)
{
	return has_parents(s) && !s->steered;
}

static bool has_hints(const struct strategies *s)
{
	return s->hints && hints_are_waiting(s->hints);
}

static bool has_pairs(const struct strategies *s)
{
	return is_free_to_choose(s) && pairs_are_known(corpus_pairs(s->corpus));
}

static bool can_inject(const struct strategies *s)
{
	return has_parents(s) && s->injects_faults;
}

static struct prog *make_fresh(struct strategies *s)
{
	return prog_generate(s->choice_table, s->rng, STRATEGY_PROGRAM_LENGTH);
}

static struct prog *make_mutant(struct strategies *s)
{
	const struct prog *donor = corpus_pick_donor(s->corpus, s->rng, costs_usual(s->costs));
	size_t grown = s->steered ? prog_length(s->parent.prog) + ROOM_TO_GROW : 0;

	return prog_mutate(s->parent.prog, donor, s->choice_table, s->rng,
			   MAX(grown, STRATEGY_PROGRAM_LENGTH));
}

static struct prog *make_variation(struct strategies *s)
{
	return prog_repeat_call(s->parent.prog, s->parent.call, s->choice_table, s->rng,
				STRATEGY_PROGRAM_LENGTH);
}

static struct prog *make_chain(struct strategies *s)
{
	return prog_extend_by_pairs(s->parent.prog, corpus_pairs(s->corpus), s->choice_table,
				    s->rng, STRATEGY_PROGRAM_LENGTH);
}

static struct prog *make_failing(struct strategies *s)
{
	return prog_with_fault(s->parent.prog, s->parent.call,
			       1 + random_low(s->rng, MOST_FAIL_NTH), s->choice_table, s->rng,
			       STRATEGY_PROGRAM_LENGTH);
}

static const struct strategy {
	const char *name;
	bool (*is_ready)(const struct strategies *s);
	struct parent (*pick)(struct corpus *corpus, struct rng *rng, uint64_t usual_ticks);
	struct prog *(*make)(struct strategies *s); /* NULL for hints, which come as jobs */
	double least_share;
} table[ORIGIN_COUNT] = {
	[ORIGIN_FRESH] = { "fresh", always, NULL, make_fresh, 0.1 },
	[ORIGIN_MUTANT] = { "mutation", has_parents, corpus_pick, make_mutant, 0.1 },
	[ORIGIN_RARE] = { "rare edges", is_free_to_choose, corpus_pick_rare, make_variation, 0.03 },
	[ORIGIN_HINT] = { "hints", has_hints, NULL, NULL, 0.03 },
	[ORIGIN_PAIR] = { "call pairs", has_pairs, corpus_pick, make_chain, 0.03 },
	[ORIGIN_FAULT] = { "faults", can_inject, corpus_pick, make_failing, 0.03 },
};

static void normalise(double *shares)
{
	double sum = 0;

	for (int i = 0; i < ORIGIN_COUNT; i++)
		sum += shares[i];
	for (int i = 0; i < ORIGIN_COUNT; i++)
		shares[i] /= sum;
}

void strategies_shares(const struct strategies *s, double shares[ORIGIN_COUNT])
{
	/* Squared, so that the best gets most. */
	for (int i = 0; i < ORIGIN_COUNT; i++) {
		double rate = s->yields ? yields_rate(s->yields, i) : 0;

		shares[i] = table[i].is_ready(s) ? rate * rate + G_MINFLOAT : 0;
	}
	normalise(shares);
	for (int i = 0; i < ORIGIN_COUNT; i++)
		shares[i] = shares[i] ? MAX(shares[i], table[i].least_share) : 0;
	normalise(shares);
	if (has_parents(s) && corpus_has_leads(s->corpus) &&
	    shares[ORIGIN_FRESH] > LED_FRESH_SHARE) {
		shares[ORIGIN_MUTANT] += shares[ORIGIN_FRESH] - LED_FRESH_SHARE;
		shares[ORIGIN_FRESH] = LED_FRESH_SHARE;
	}
}

static void begin_batch(struct strategies *s)
{
	double shares[ORIGIN_COUNT];
	uint64_t total = 0;

	strategies_shares(s, shares);
	for (int i = 0; i < ORIGIN_COUNT; i++)
		if (random_reservoir(s->rng, &total, 1000 * shares[i]))
			s->origin = i;
	if (table[s->origin].pick)
		s->parent = table[s->origin].pick(s->corpus, s->rng, costs_usual(s->costs));
	s->siblings_left = SIBLINGS;
}

/* NULL if the program would take too long: one of N times the usual runs one time in N. */
static struct job *propose(struct strategies *s, bool at_any_price)
{
	if (s->corpus && !s->siblings_left)
		begin_batch(s);
	s->siblings_left -= s->siblings_left > 0;
	/* A hint that is passed over is lost. */
	if (s->origin == ORIGIN_HINT)
		return hints_next(s->hints, STRATEGY_PROGRAM_LENGTH);

	g_autoptr(Prog) prog = table[s->origin].make(s);
	if (!at_any_price && rng_below(s->rng, 1000) * costs_predict(s->costs, prog) > 1000)
		return NULL;
	return job_new(g_steal_pointer(&prog), s->corpus ? WIRE_TRACE_NEW : WIRE_TRACE_NONE);
}

struct job *strategies_next(struct strategies *s)
{
	struct job *job = NULL;

	for (int tries = 0; !job; tries++)
		job = propose(s, tries >= MOST_PROPOSALS);
	job->origin = s->origin;
	return job;
}

void strategies_count(const struct strategies *s, GArray *counts)
{
	for (int i = 0; s->yields && i < ORIGIN_COUNT; i++) {
		struct strategy_count count = { table[i].name, yields_found(s->yields, i),
						yields_time_share(s->yields, i) };

		if (count.time_share)
			g_array_append_val(counts, count);
	}
}
