/* A ceiling on the sum of some calls: so many for each request, connection and second. */
#pragma once
#include "gate/calls/callset.h"
#include "gate/yaml/node.h"
#include "trace/counts.h"

/* Rates are in thousandths of a call, so that sums are exact. */
#define RATE_UNIT 1000

struct budget {
	char *calls; /* as they were written */
	struct callset *set;
	uint64_t per_request, per_connection, per_second;
};
typedef struct budget Budget;

/* One stretch of load, and the calls that were made meanwhile. */
struct round {
	struct counts *counts;
	uint64_t served, connections;
	int64_t us; /* how long it took; 0 for a log */
};

/* "openat+open<=3", "@accept<=1/connection" or "@all<=10+6/connection+2/second". */
struct budget *budget_parse(const char *text, GError **err);

/* Such a text, or a map with calls, per_request, per_connection and per_second. */
struct budget *budget_read(const struct node *node, GError **err);

struct budget *budget_copy(const struct budget *budget);
void budget_free(struct budget *budget);

uint64_t budget_spent(const struct budget *budget, const struct round *round);
uint64_t budget_ceiling(const struct budget *budget, const struct round *round);

/* Whether requests were served, and took more than the ceiling. */
bool budget_is_exceeded(const struct budget *budget, const struct round *round);

/*
 * How many requests a round as long as @round needs, for twice the calls in each to stand out from
 * what is allowed for its seconds. It is 0 if requests make few of the calls.
 */
uint64_t budget_least_requests(const struct budget *budget, const struct round *round);

/* Whether it has a rate for a connection, and none for a request. */
bool budget_is_by_connection(const struct budget *budget);

/* Raises its rate for a connection if so, and else that for a request, to fit. */
void budget_widen(struct budget *budget, const struct round *round);

/* These are the caller's to free. */
char *budget_text(const struct budget *budget);
char *budget_rate_text(uint64_t rate);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Budget, budget_free)
