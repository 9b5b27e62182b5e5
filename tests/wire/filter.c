/* The filter of known edges must hide those, and hardly any other. */
#include "base/rng.h"
#include "wire/edges.h"

#include <glib.h>

#define NEW_EDGES 200000

/* A campaign has 1.3 edges for each block. The rest are noise, or wait for triage. */
static const struct load_case {
	const char *name;
	size_t known;
	double most_reported_again;
} cases[] = {
	{ "/filter/200000-blocks", 300000, 0 },
	{ "/filter/600000-blocks", 900000, 0.01 },
	{ "/filter/overfull", 2 * WIRE_FILTER_SLOTS - 100000, 0.5 },
};

/*
 * Distinct edges as a kernel's are: blocks lie some 50 bytes apart, and half of the edges lead to
 * within 100 bytes, and the others any distance up to 16 MiB.
 */
static GArray *make_edges(size_t count)
{
	GArray *edges = g_array_new(false, false, sizeof(uint64_t));
	struct rng rng = { 1 };

	for (uint32_t to = 1 << 24; edges->len < count; to += 2 + rng_below(&rng, 96)) {
		uint32_t span = rng_one_in(&rng, 2) ? 100 : 1 << (7 + rng_below(&rng, 18));
		uint64_t edge = wire_edge(to - rng_below(&rng, span), to);

		g_array_append_val(edges, edge);
	}
	/* New edges lie among the known ones. */
	for (uint64_t *all = (uint64_t *)edges->data; count > 1; count--) {
		size_t other = rng_below(&rng, count);
		uint64_t last = all[count - 1];

		all[count - 1] = all[other];
		all[other] = last;
	}
	return edges;
}

static double share_hidden(const void *filter, const uint64_t *edges, size_t count)
{
	size_t hidden = 0;

	for (size_t i = 0; i < count; i++)
		hidden += wire_filter_has(filter, edges[i]);
	return (double)hidden / count;
}

static void test_load(const void *data)
{
	const struct load_case *c = data;
	g_autofree void *filter = g_malloc0(WIRE_FILTER_SIZE);
	g_autoptr(GArray) all = make_edges(c->known + NEW_EDGES);
	const uint64_t *edges = (uint64_t *)all->data;

	for (size_t i = 0; i < c->known; i++)
		wire_filter_add(filter, edges[i]);

	double hidden = share_hidden(filter, edges + c->known, NEW_EDGES);
	g_test_message("hides %.4f%% of new edges", 100 * hidden);
	g_assert_cmpfloat(hidden, <, c->known < WIRE_FILTER_SLOTS ? 0.001 : 0.003);
	g_assert_cmpfloat(1 - share_hidden(filter, edges, c->known), <=, c->most_reported_again);
}

/* Triage takes out each edge that does not repeat. Its neighbours must stay. */
static void test_remove(void)
{
	const size_t half = 150000;
	g_autofree void *filter = g_malloc0(WIRE_FILTER_SIZE);
	g_autoptr(GArray) all = make_edges(2 * half);
	const uint64_t *edges = (uint64_t *)all->data;

	for (int round = 0; round < 10; round++) {
		for (size_t i = 0; i < 2 * half; i++)
			wire_filter_add(filter, edges[i]);
		g_assert_cmpfloat(share_hidden(filter, edges, 2 * half), ==, 1);
		for (size_t i = 0; i < half; i++)
			wire_filter_remove(filter, edges[i]);
		g_assert_cmpfloat(share_hidden(filter, edges, half), <, 0.0001);
		g_assert_cmpfloat(share_hidden(filter, edges + half, half), >, 0.9999);
	}
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
		g_test_add_data_func(cases[i].name, &cases[i], test_load);
	g_test_add_func("/filter/remove", test_remove);
	return g_test_run();
}
