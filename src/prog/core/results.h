/* The values that flow from a call to later ones. */
#pragma once
#include "prog/core/tree.h"

struct result {
	const struct resource *resource; /* NULL for a value that is not one */
	uint8_t maker;                   /* the index of the call */
	uint64_t users;                  /* a bit for each call that uses it */
};

/* A table by id, of prog->id_limit entries; the caller frees it. */
struct result *results_list(const struct prog *prog);

/* Whether the guest has to keep it: it is used, or must be cleaned up. */
static inline bool result_needs_slot(const struct result *result)
{
	return result->users || (result->resource && result->resource->cleanup);
}

/*
 * Numbers the results afresh, in the order of the text form. An argument whose result is gone,
 * or is not made by an earlier call, takes its default.
 */
void results_relink(struct prog *prog);

/* Gives new ids to the results of a copied call. */
void results_renew(struct prog *prog, struct call *call);
