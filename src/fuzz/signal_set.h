/* Small sets of edges and states, as sorted arrays of uint64_t. */
#pragma once
#include "vm/transport/job.h"

/* The edges of one call of @job, or of all with WIRE_EVERY_CALL. */
GArray *signal_set_of(const struct job *job, int call);

/* Makes a set of an array in any order, and returns it. */
GArray *signal_set_sort(GArray *edges);

/* Keeps in @edges only those that are in @other too. The rest are appended to @lost, if given. */
void signal_set_intersect(GArray *edges, const GArray *other, GArray *lost);

static inline uint64_t signal_set_at(const GArray *edges, size_t index)
{
	return g_array_index(edges, uint64_t, index);
}

/* For a GHashTable whose keys are edges themselves. */
static inline guint signal_hash(const void *edge)
{
	return wire_edge_hash(GPOINTER_TO_SIZE(edge)) >> 32;
}

static inline GArray *signal_set_new(void)
{
	return g_array_new(false, false, sizeof(uint64_t));
}
