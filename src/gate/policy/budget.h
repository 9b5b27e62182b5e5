/* A ceiling on the sum of some calls: so many for each request, and so many for each connection. */
#pragma once
#include "gate/policy/callset.h"
#include "gate/policy/node.h"
#include "trace/counts.h"

/* Rates are in thousandths of a call, so that sums are exact. */
#define RATE_UNIT 1000

struct budget {
	char *calls; /* as they were written */
	struct callset *set;
	uint64_t per_request, per_connection;
};
typedef struct budget Budget;

/* One stretch of load, and the calls that were made meanwhile. */
struct round {
	struct counts *counts;
	uint64_t served, connections;
};

/* "openat+open<=3", "@accept<=1/connection" or "@all<=10+6/connection". */
struct budget *budget_parse(const char *text, GError **err);

/* Such a text, or a map with calls, per_request and per_connection. */
struct budget *budget_read(const struct node *node, GError **err);

void budget_free(struct budget *budget);

uint64_t budget_spent(const struct budget *budget, const struct round *round);
uint64_t budget_ceiling(const struct budget *budget, const struct round *round);

/* Raises its rate for a connection if that is its only one, else that for a request, to fit. */
void budget_widen(struct budget *budget, const struct round *round);

/* These are the caller's to free. */
char *budget_text(const struct budget *budget);
char *budget_rate_text(uint64_t rate);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Budget, budget_free)
