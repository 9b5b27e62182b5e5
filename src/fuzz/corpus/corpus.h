/*
 * The programs to mutate, and the signal that they cover. Every addition goes to the store. The
 * run's lock guards it, apart from the functions for the search at the end.
 */
#pragma once
#include "base/rng.h"
#include "fuzz/steer/weights.h"
#include "prog/core/prog.h"
#include "store/store.h"
#include "wire/edges.h"

struct corpus;

/* Where code is, for the store: fills in all but the location. */
struct block_namer {
	void (*name)(struct store_block *block, const void *data);
	const void *data;
};

/*
 * Loads the store's edges, and adds every later one to @filter (see wire/edges.h). The stored
 * ones are left for guests to report once more, which shows what this run reaches. Programs are
 * the caller's to adopt. Borrows @weights.
 */
struct corpus *corpus_new(const struct catalog *catalog, struct store *store, uint8_t *filter,
			  struct block_namer namer, struct weights *weights);
void corpus_free(struct corpus *corpus); /* accepts NULL */

/* The weight of an edge or a state, or 0 if the corpus has it, or it is no signal. */
unsigned corpus_gain(const struct corpus *corpus, uint64_t signal);

/* Makes a program that is already stored available for mutation. */
void corpus_adopt(struct corpus *corpus, const struct prog *prog,
		  const struct store_program *stored);

/* What a program took to run, and what a job took on average at that time. */
struct run_time {
	uint64_t ticks, usual_ticks;
};

/* Adds a copy of @prog, whose @call covers @signals. */
void corpus_add(struct corpus *corpus, const struct prog *prog, size_t call, const GArray *signals,
		struct run_time time);

/* The same for a stored program that has been measured again. */
void corpus_restore(struct corpus *corpus, const struct prog *prog,
		    const struct store_program *stored, const GArray *signals,
		    struct run_time time);

uint8_t *corpus_filter(const struct corpus *corpus);

/* The rest need no lock. Programs are only ever added, and never change. */
size_t corpus_size(const struct corpus *corpus);

/* Whether some programs have more energy than the rest; and whether @syscall is in such a one. */
bool corpus_has_favoured(const struct corpus *corpus);
bool corpus_favours_call(const struct corpus *corpus, const struct syscall *syscall);

/* A program, and the call that it was kept for. */
struct parent {
	const struct prog *prog;
	size_t call;
};

struct parent corpus_at(const struct corpus *corpus, size_t index);

/*
 * The corpus must have one. @usual_ticks is what a job takes on average. The second picks a program
 * for an edge that few others have, and the third one to take calls from.
 */
struct parent corpus_pick(struct corpus *corpus, struct rng *rng, uint64_t usual_ticks);
struct parent corpus_pick_rare(struct corpus *corpus, struct rng *rng, uint64_t usual_ticks);
const struct prog *corpus_pick_donor(struct corpus *corpus, struct rng *rng, uint64_t usual_ticks);
