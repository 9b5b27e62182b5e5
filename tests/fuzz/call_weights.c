/* The search turns to the calls that have lately found edges. */
#include "fuzz/search/call_weights.h"

#include "prog/mutate/mutate.h"
#include "prog/select/selection.h"
#include "prog/text/text.h"

static unsigned count_picks(const struct choice_table *choice_table, const struct syscall *call)
{
	struct rng rng = { 1 };
	unsigned picks = 0;

	for (int i = 0; i < 1000; i++) {
		g_autoptr(Prog) prog = prog_generate(choice_table, &rng, 1);

		picks += prog_syscall(prog, 0) == call;
	}
	return picks;
}

static void test_follows_the_finds(void)
{
	g_autoptr(Catalog) catalog = catalog_load(true, NULL, NULL);
	g_autoptr(Job) job =
		job_new(prog_parse(catalog, "getpid()\ngettid()\n", NULL), WIRE_TRACE_NEW);
	g_autofree enum call_use *uses = g_new0(enum call_use, catalog_syscall_count(catalog));
	struct call_weights *weights = call_weights_new(catalog);
	struct costs *costs = costs_new(catalog);

	for (int call = 0; call < 2; call++)
		uses[prog_syscall(job->prog, call)->index] = CALL_CHOSEN;

	struct choice_table *choice_table = choice_table_new(catalog, uses);
	for (int call = 0; call < 2; call++) {
		for (int i = 0; i < 4000; i++)
			call_weights_learn(weights, job, (double[]){ call ? 0 : 3, call ? 3 : 0 });
		call_weights_apply(weights, costs, NULL, false, choice_table);
		g_assert_cmpuint(count_picks(choice_table, prog_syscall(job->prog, call)), >, 850);
		g_assert_cmpuint(count_picks(choice_table, prog_syscall(job->prog, !call)), >, 20);
	}
	choice_table_free(choice_table);
	costs_free(costs);
	call_weights_free(weights);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/call-weights/follows-the-finds", test_follows_the_finds);
	return g_test_run();
}
