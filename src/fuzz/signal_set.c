#include "fuzz/signal_set.h"

#include "base/order.h"

static int compare_edges(const void *a, const void *b)
{
	uint64_t x = *(const uint64_t *)a, y = *(const uint64_t *)b;

	return ORDER(x, y);
}

GArray *signal_set_of(const struct job *job, int call)
{
	GArray *edges = signal_set_new();

	if (call == WIRE_EVERY_CALL)
		g_array_append_vals(edges, job->edges->data, job->edges->len);
	else
		g_array_append_vals(edges, job_edges(job, call), job->results[call].edge_count);
	return signal_set_sort(edges);
}

GArray *signal_set_sort(GArray *edges)
{
	size_t kept = 0;

	g_array_sort(edges, compare_edges);
	for (size_t i = 0; i < edges->len; i++)
		if (!kept || signal_set_at(edges, i) != signal_set_at(edges, kept - 1))
			g_array_index(edges, uint64_t, kept++) = signal_set_at(edges, i);
	return g_array_set_size(edges, kept);
}

/* Whether @edge is in @edges at or after *@at, which moves on. Ask in rising order. */
static bool seek(const GArray *edges, size_t *at, uint64_t edge)
{
	while (*at < edges->len && signal_set_at(edges, *at) < edge)
		++*at;
	return *at < edges->len && signal_set_at(edges, *at) == edge;
}

void signal_set_intersect(GArray *edges, const GArray *other, GArray *lost)
{
	size_t kept = 0, at = 0;

	for (size_t i = 0; i < edges->len; i++) {
		uint64_t edge = signal_set_at(edges, i);

		if (seek(other, &at, edge))
			g_array_index(edges, uint64_t, kept++) = edge;
		else if (lost)
			g_array_append_val(lost, edge);
	}
	g_array_set_size(edges, kept);
}
