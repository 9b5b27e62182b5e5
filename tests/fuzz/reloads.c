/* The order in which the allocations of loads are made to fail. */
#include "fuzz/schedule/reloads.h"

#include "prog/core/tree.h"

#define STEPS 12
#define STEP_S 100

/* Modules a and b allocate twice and once. Each reload gives a module and its fail_nth. */
static const struct reload_case {
	const char *name, *excluded;
	bool checks;
	unsigned untouched_step; /* whose guest dies before it; or 0 */
	const char *reloads;
} cases[] = {
	{ "in-turn", NULL, true, 0, "a1 a2 a3 b1 b2 " },
	{ "retried", NULL, true, 2, "a1 a2 a2 a3 b1 b2 " },
	{ "excluded", "reload_module", true, 0, "" },
	{ "check-is-off", NULL, false, 0, "" },
};

static void test_reloads(const void *data)
{
	const struct reload_case *c = data;
	const struct call_filter filter = { .calls = (const char *const[]){ "getpid", NULL },
					    .excluded =
						    (const char *const[]){ c->excluded, NULL } };
	g_autoptr(Catalog) catalog = catalog_load(true, NULL, NULL);
	g_autofree enum call_use *uses = selection_make(catalog, &filter, NULL, NULL);
	struct choice_table *table = choice_table_new(catalog, uses);
	char *modules[] = { "a", "b\xe9", NULL };
	const struct reload_spec spec = { catalog, avoided_calls_new(),
					  reloads_find_call(catalog, &filter),
					  c->checks ? modules : NULL };
	g_autoptr(GString) seen = g_string_new(NULL);
	struct reloads reloads = { 0 };
	struct rng rng = { 1 };

	for (unsigned step = 0; step < STEPS; step++) {
		g_autoptr(Job) job = reloads_next(&reloads, &spec, table, &rng, step * STEP_S);

		if (!job)
			continue;
		const struct call *call = job->prog->calls[0];
		const char *name = (const char *)call->args->children->data;
		const char module = *name;

		g_assert_cmpstr(name, ==, modules[module == 'b']);
		g_string_append_printf(seen, "%c%u ", module, call->fail_nth);
		job->results->checked.allocations = module == 'a' ? 2 : 1;
		(step == c->untouched_step ? reloads_retry : reloads_see)(&reloads, job);
	}
	g_assert_cmpstr(seen->str, ==, c->reloads);
	avoided_calls_free(spec.avoided);
	choice_table_free(table);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		g_autofree char *name = g_strconcat("/reloads/", cases[i].name, NULL);

		g_test_add_data_func(name, &cases[i], test_reloads);
	}
	return g_test_run();
}
