/* Makes new programs in batches. A strategy that has lately found more gets more time. */
#pragma once
#include "fuzz/search/shares.h"

struct search;

/* Copies @input, whose choice_table, pairs and parent it sets by itself. */
struct search *search_new(const struct catalog *catalog, const struct strategy_input *input);
void search_free(struct search *search); /* accepts NULL */

struct job *search_next(struct search *search, const struct choice_table *choice_table);

/* For each finished job of the search or of triage. */
void search_account(struct search *search, const struct job *job);

/* For each job of search_next(), whatever became of it. */
void search_end_job(struct search *search, const struct job *job);

/* Reweights @choice_table by a finished job of search_next(). @gains is from triage_offer(). */
void search_learn(struct search *search, const struct job *job, const unsigned *gains,
		  struct choice_table *choice_table);

/* The share of the time that goes to fresh programs now. */
double search_fresh_share(const struct search *search);

/* What each strategy has found in all searches, and in how much time. Starts as all zeros. */
struct search_totals {
	uint64_t gains[SEARCH_STRATEGIES];
	double ticks[SEARCH_STRATEGIES];
};

/* Adds what is new since the last call. */
void search_add_to_totals(struct search *search, struct search_totals *totals);

/* Appends a struct strategy_count for each strategy that has run. */
void search_count_strategies(const struct search_totals *totals, GArray *counts);
