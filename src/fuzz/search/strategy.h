/* A strategy is one way to make a program. Each is a file in this folder and a row in search.c. */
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
	bool has_all_calls;   /* the user chose none, so slow programs are held to a share */
	bool injects_faults;  /* the kernel supports fail_nth */
	struct parent parent; /* of the current batch */
};

struct strategy {
	const char *name; /* on the status screen and in the result */
	double min_share; /* of the batches, however little it finds */

	/* Whether it has anything to work on. NULL means always. */
	bool (*is_ready)(const struct strategy_input *in);

	/* Picks the parent of a batch. A strategy that has this waits for a corpus. */
	struct parent (*pick_parent)(struct corpus *corpus, struct rng *rng, uint64_t usual_ticks);

	/* One of these two. A costly program may be passed over, and a job only if it is slow.
	 */
	struct prog *(*make_program)(const struct strategy_input *in);
	struct job *(*make_job)(const struct strategy_input *in); /* NULL if it has run out */
};

extern const struct strategy strategy_fresh, strategy_mutation, strategy_rare_edges, strategy_hints,
	strategy_call_pairs, strategy_faults;
