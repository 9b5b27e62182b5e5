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
 * the caller's to adopt. Borrows @weights. With @by_blocks, all edges to one block count as one.
 */
struct corpus *corpus_new(const struct catalog *catalog, struct store *store, uint8_t *filter,
			  struct block_namer namer, struct weights *weights, bool by_blocks);
void corpus_free(struct corpus *corpus); /* accepts NULL */

/* The weight of an edge or a state, or 0 if the corpus has it, or it is no signal. */
unsigned corpus_gain(const struct corpus *corpus, uint64_t signal);

/* Tells guests to report @signal no more, if the corpus has it or it is no signal. */
void corpus_hide(struct corpus *corpus, uint64_t signal);

/* Makes a program that is already stored available for mutation. */
void corpus_adopt(struct corpus *corpus, const struct prog *prog,
		  const struct store_program *stored);

/* What a run of a program showed. A set of calls has a bit for each. */
struct measurement {
	uint64_t ticks, usual_ticks; /* what it took, and what a job took on average at that time */
	bool is_slow;                /* as costs_is_slow() has it */
	uint64_t finders;            /* the calls that it is kept for; at least one */
};

/* Adds a copy of @prog, which covers @signals. */
void corpus_add(struct corpus *corpus, const struct prog *prog, const GArray *signals,
		const struct measurement *measured);

/* The same for a stored program that has been measured again. */
void corpus_restore(struct corpus *corpus, const struct prog *prog,
		    const struct store_program *stored, const GArray *signals,
		    const struct measurement *measured);

uint8_t *corpus_filter(const struct corpus *corpus);

/* The rest need no lock. Programs are only ever added, and never change. */
size_t corpus_size(const struct corpus *corpus);

/* Whether some programs have more energy than the rest; and whether @syscall is in such a one. */
bool corpus_has_favoured(const struct corpus *corpus);
bool corpus_favours_call(const struct corpus *corpus, const struct syscall *syscall);

/* A program, and a call that it was kept for. */
struct parent {
	const struct prog *prog;
	size_t call;
};

struct parent corpus_at(const struct corpus *corpus, size_t index);

/* Of a program, as costs_is_slow() has it. */
enum speed {
	SPEED_QUICK,
	SPEED_SLOW,
	SPEED_ANY,
};

bool corpus_has_programs(const struct corpus *corpus, enum speed speed);

struct parent_request {
	struct rng *rng;
	uint64_t usual_ticks; /* what a job takes on average */
	enum speed speed;     /* the corpus must have such a program */
};

/* The second picks a program for an edge that few others have, and the third one for its calls. */
struct parent corpus_pick(struct corpus *corpus, struct parent_request request);
struct parent corpus_pick_rare(struct corpus *corpus, struct parent_request request);
const struct prog *corpus_pick_donor(struct corpus *corpus, struct parent_request request);
