/* How the built-in workloads share a guest's time with the search. */
#include "fuzz/schedule/budgets.h"

#include "fixture.h"

#define WORKLOAD_TICKS 100000
#define SEARCH_TICKS 1000
#define COUNT 200

static const struct share_case {
	const char *name;
	unsigned workload_gain, search_gain;
	double share;
} cases[] = {
	{ "/workloads/finding-more", 1000, 1, 0.9 },
	{ "/workloads/finding-as-much", 100, 1, 0.5 },
	{ "/workloads/finding-nothing", 0, 1, 0.1 },
	{ "/workloads/without-coverage", 0, 0, 0.5 },
};

static void test_share(const void *data)
{
	const struct share_case *c = data;
	g_autoptr(Fixture) fixture = fixture_new(NULL);
	g_autoptr(Job) searched = job_new(fixture_parse(fixture, "getuid()\n"), WIRE_TRACE_NEW);
	g_autoptr(Job) workload = job_new(prog_clone(searched->prog), WIRE_TRACE_NEW);
	struct workload_budget budget = { 0 };
	double own = 0, others = 0;

	searched->ticks = SEARCH_TICKS;
	workload->ticks = WORKLOAD_TICKS;
	while (own < COUNT * WORKLOAD_TICKS) {
		if (workload_budget_allows(&budget)) {
			own += WORKLOAD_TICKS;
			workload_budget_see_own(&budget, workload, &c->workload_gain);
		} else {
			others += SEARCH_TICKS;
			workload_budget_see_search(&budget, searched, &c->search_gain);
		}
	}
	g_assert_cmpfloat_with_epsilon(own / (own + others), c->share, 0.03);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
		g_test_add_data_func(cases[i].name, &cases[i], test_share);
	return g_test_run();
}
