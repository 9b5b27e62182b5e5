/*
 * How often to pick each call, by what it has lately found. This feedback costs the guest nothing:
 * it needs no triage, since one false find only shifts a weight a little.
 */
#pragma once
#include "fuzz/corpus/corpus.h"
#include "fuzz/corpus/costs.h"
#include "prog/mutate/mutate.h"

struct call_weights;

struct call_weights *call_weights_new(const struct catalog *catalog);
void call_weights_free(struct call_weights *weights); /* accepts NULL */

/* @finds holds, for each call of @job, a measure of the signal that it was the first to show. */
void call_weights_learn(struct call_weights *weights, const struct job *job, const double *finds);

/* Calls that are seen to make slow programs then begin fewer programs. */
void call_weights_see_proposal(struct call_weights *weights, const struct prog *prog, bool is_slow);

/*
 * Gives them to @choice_table, each divided by its call's cost. Under a focus or a watch, @steered
 * is the corpus, and the calls of its favoured programs gain weight; else it is NULL.
 */
void call_weights_apply(const struct call_weights *weights, const struct costs *costs,
			const struct corpus *steered, bool is_watched,
			struct choice_table *choice_table);
