/* A strategy is one way to make a program. Each is a file in this folder and a row in shares.c. */
#pragma once
#include "fuzz/corpus/corpus.h"
#include "fuzz/corpus/costs.h"
#include "fuzz/corpus/hints.h"
#include "prog/mutate/mutate.h"
#include "prog/mutate/pairs.h"

/* What a strategy works with. All of it is borrowed. */
struct strategy_input {
	struct rng *rng;
	const struct choice_table *choice_table;
	const struct costs *costs;
	struct corpus *corpus;     /* NULL without coverage */
	struct hints *hints;       /* NULL if there are no comparisons to be had */
	const struct pairs *pairs; /* of the corpus */
	bool is_steered; /* by a focus or a watch; then only energy decides among parents */
	bool is_watched;
	bool is_broad; /* so slow programs have batches of their own, and a share of the time */
	bool injects_faults; /* the kernel supports fail_nth */

	/* Of the current batch. */
	enum speed speed;
	struct parent parent;
	size_t length; /* that its programs should have */
};

static inline struct parent_request strategy_request(const struct strategy_input *in)
{
	return (struct parent_request){ in->rng, costs_usual(in->costs), in->speed };
}

struct strategy {
	const char *name; /* on the status screen and in the result */
	double min_share; /* of the time, however little it finds */

	/* Whether it has anything to work on. NULL means always. */
	bool (*is_ready)(const struct strategy_input *in);

	/* Picks the parent of a batch. A strategy that has this waits for a corpus. */
	struct parent (*pick_parent)(struct corpus *corpus, struct parent_request request);

	/* One of these two. A costly program may be passed over, and a job only if it is slow. */
	struct prog *(*make_program)(const struct strategy_input *in);
	struct job *(*make_job)(const struct strategy_input *in); /* NULL if it has run out */
};

extern const struct strategy strategy_fresh, strategy_mutation, strategy_rare_edges, strategy_hints,
	strategy_call_pairs, strategy_faults;
