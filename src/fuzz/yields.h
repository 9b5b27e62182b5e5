/*
 * What each call, and each way to make a program, has lately found. This is feedback that costs
 * the guest nothing: it needs no confirming, since one false find only shifts a weight a little.
 */
#pragma once
#include "vm/transport/job.h"

enum origin {
	ORIGIN_FRESH,
	ORIGIN_MUTANT,
	ORIGIN_RARE,
	ORIGIN_HINT,
	ORIGIN_PAIR,
	ORIGIN_FAULT,
	ORIGIN_COUNT
};

struct yields;

struct yields *yields_new(const struct catalog *catalog);
void yields_free(struct yields *yields); /* accepts NULL */

/* @news holds, for each call of @job, the worth of what it was the first to show. */
void yields_learn(struct yields *yields, const struct job *job, enum origin origin,
		  const unsigned *news);

/* How much to favour each call, by its index. It stays where it is. */
const double *yields_favour(const struct yields *yields);

bool yields_has_succeeded(const struct yields *yields, size_t call); /* by its index */

/* What it has lately found for its time. Only ratios of these mean anything. */
double yields_rate(const struct yields *yields, enum origin origin);

/* Over the whole run. */
uint64_t yields_found(const struct yields *yields, enum origin origin);
double yields_time_share(const struct yields *yields, enum origin origin);
