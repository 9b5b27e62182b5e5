/* Confirming and minimising, against a kernel played by the test. */
#include "fuzz/corpus/triage.h"

#include "fixture.h"
#include "fuzz/signal_set.h"
#include "prog/text/text.h"

#include <errno.h>
#include <string.h>

#define PROGRAM "getuid()\ngetgid()\ngetppid()\ngeteuid()\ngetegid()\n"
#define TARGET "geteuid"
#define PLAIN wire_edge(0, 1)
#define DEEP wire_edge(1, 2)

static const struct triage_case {
	const char *name;
	bool plain;         /* the target call always has the edge PLAIN */
	const char *needs;  /* and has DEEP after this call; NULL: in the first runs only */
	unsigned deep_runs; /* how many those are */
	const char *kept;
	bool covers_deep;
	bool is_rough;
} cases[] = {
	{ "/triage/alone", true, .kept = "geteuid()\n" },
	{ "/triage/needs-an-earlier-call", .needs = "getgid", .kept = "getgid()\ngeteuid()\n",
	  .covers_deep = true },
	{ "/triage/noise", .deep_runs = 1, .kept = "" },
	{ "/triage/noise-that-repeats-once", .deep_runs = 2, .kept = "" },
	{ "/triage/signal-and-noise", true, .deep_runs = 1, .kept = "geteuid()\n" },
	{ "/triage/rough/alone", true, .kept = "geteuid()\n", .is_rough = true },
	{ "/triage/rough/needs-an-earlier-call", .needs = "getgid",
	  .kept = "getuid()\ngetgid()\ngetppid()\ngeteuid()\n", .covers_deep = true,
	  .is_rough = true },
	{ "/triage/rough/noise", .deep_runs = 1, .kept = "", .is_rough = true },
};

static void execute(const struct triage_case *c, struct job *job, unsigned run)
{
	bool deep = run < c->deep_runs;

	for (size_t i = 0; i < prog_length(job->prog); i++) {
		const char *name = prog_syscall(job->prog, i)->name;

		deep = deep || !g_strcmp0(name, c->needs);
		if (strcmp(name, TARGET) != 0)
			continue;
		if (c->plain)
			g_array_append_vals(job->edges, &(uint64_t){ PLAIN }, 1);
		if (deep)
			g_array_append_vals(job->edges, &(uint64_t){ DEEP }, 1);
		job->results[i].edge_count = job->edges->len;
	}
}

static void test_triage(const void *data)
{
	const struct triage_case *c = data;
	g_autoptr(Fixture) fixture = fixture_new(NULL);
	struct corpus *corpus = fixture_new_corpus(fixture);
	struct costs *costs = costs_new(fixture->catalog);
	struct triage *triage = triage_new(corpus, c->is_rough);
	struct job *job = job_new(fixture_parse(fixture, PROGRAM), WIRE_TRACE_NEW);

	for (unsigned run = 0; job; run++, job = triage_next(triage)) {
		g_assert_cmpuint(run, <, c->is_rough ? 4 : 12);
		execute(c, job, run);
		if (run)
			triage_finish(triage, costs, job);
		else
			triage_offer(triage, costs, job, NULL, (unsigned[WIRE_MAX_CALLS]){ 0 });
		job_free(job);
	}

	g_autofree char *kept = fixture_stored(fixture, "");
	g_assert_cmpstr(kept, ==, c->kept);
	g_assert_cmpint(!corpus_gain(corpus, DEEP), ==, c->covers_deep);
	/* An edge that did not repeat may be reported again. */
	g_assert_cmpint(wire_filter_has(fixture->filter, DEEP), ==, c->covers_deep);
	triage_free(triage);
	costs_free(costs);
	corpus_free(corpus);
}

static const struct slow_case {
	const char *name;
	bool is_rough;
	int64_t value; /* of each getpid */
	const char *kept;
	unsigned runs;
} slow_cases[] = {
	{ "/triage/slow/runs-once-more", false, 0, "getuid()\ngetgid()\n", 2 },
	{ "/triage/slow/rough-is-kept-at-once", true, 0, "getuid()\ngetpid()\ngetgid()\n", 1 },
	{ "/triage/slow/rough-loses-failed-calls", true, -EINVAL, "getuid()\ngetgid()\n", 1 },
	{ "/triage/slow/rough-keeps-calls-in-progress", true, -EINPROGRESS,
	  "getuid()\ngetpid()\ngetgid()\n", 1 },
};

static void test_slow_program(const void *data)
{
	const struct slow_case *c = data;
	g_autoptr(Fixture) fixture = fixture_new(
		"define __NR_getuid 1\ngetuid() (timeout[100])\ndefine __NR_getgid 2\ngetgid()\n"
		"define __NR_getpid 3\ngetpid()\n");
	struct corpus *corpus = fixture_new_corpus(fixture);
	struct costs *costs = costs_new(fixture->catalog);
	struct triage *triage = triage_new(corpus, c->is_rough);
	struct job *job = job_new(
		fixture_parse(fixture, "getuid()\ngetpid()\ngetgid()\ngetpid()\n"), WIRE_TRACE_NEW);
	unsigned runs = 0;

	for (; job; runs++, job = triage_next(triage)) {
		for (size_t i = 0; i < prog_length(job->prog); i++) {
			unsigned number = prog_syscall(job->prog, i)->number;

			job->results[i] = (struct call_result){ .returned = true,
								.value = number < 3 ? 0 : c->value,
								.first_edge = job->edges->len,
								.edge_count = number < 3 };
			if (number < 3)
				g_array_append_vals(job->edges, &(uint64_t){ wire_edge(0, number) },
						    1);
		}
		if (runs)
			triage_finish(triage, costs, job);
		else
			triage_offer(triage, costs, job, NULL, (unsigned[WIRE_MAX_CALLS]){ 0 });
		job_free(job);
	}

	g_autofree char *kept = fixture_stored(fixture, "");
	g_assert_cmpstr(kept, ==, c->kept);
	g_assert_cmpuint(runs, ==, c->runs);
	triage_free(triage);
	costs_free(costs);
	corpus_free(corpus);
}

static void adopt(const struct store_program *stored, void *data)
{
	void **both = data;
	g_autoptr(Prog) prog = prog_parse(both[1], stored->text, NULL);

	corpus_adopt(both[0], prog, stored);
}

static bool picks_slow(struct corpus *corpus, struct rng *rng, enum speed speed)
{
	return prog_length(corpus_pick(corpus, (struct parent_request){ rng, 70, speed }).prog) > 1;
}

/* Of two programs that found as much, a resumed run still prefers the quick one. */
static void test_cost_is_kept(void)
{
	g_autoptr(Fixture) fixture = fixture_new(NULL);
	struct corpus *corpus = fixture_new_corpus(fixture);
	struct rng rng = { 1 };
	unsigned slow_picks = 0;

	for (uint64_t is_slow = 0; is_slow <= 1; is_slow++) {
		g_autoptr(Prog) prog =
			prog_parse(fixture->catalog, is_slow ? PROGRAM : "getuid()\n", NULL);
		g_autoptr(GArray) edges = signal_set_new();

		g_array_append_vals(edges, &(uint64_t){ is_slow ? DEEP : PLAIN }, 1);
		corpus_add(corpus, prog, edges,
			   &(struct measurement){ is_slow ? 50000 : 1000, 1000, is_slow, 1 });
	}
	corpus_free(corpus);
	corpus = fixture_new_corpus(fixture);
	store_each_program(fixture->run.store, adopt, (void *[]){ corpus, fixture->catalog });
	for (int i = 0; i < 1000; i++)
		slow_picks += picks_slow(corpus, &rng, SPEED_ANY);
	for (int i = 0; i < 20; i++) {
		g_assert_true(picks_slow(corpus, &rng, SPEED_SLOW));
		g_assert_false(picks_slow(corpus, &rng, SPEED_QUICK));
	}
	g_assert_cmpuint(slow_picks, <, 200);
	corpus_free(corpus);
}

/* A campaign may go by edges in one run, and by blocks in the next. */
static void test_by_blocks(void)
{
	g_autoptr(Fixture) fixture = fixture_new(NULL);
	g_autoptr(Prog) prog = fixture_parse(fixture, "getuid()\n");
	const uint64_t other_way = wire_edge(7, wire_edge_to(DEEP));
	const uint64_t known = wire_edge(WIRE_FROM_KNOWN, wire_edge_to(DEEP));
	g_autoptr(GArray) edges = g_array_append_vals(signal_set_new(), &(uint64_t){ DEEP }, 1);
	struct corpus *corpus = fixture_new_corpus(fixture);

	corpus_add(corpus, prog, edges, &(struct measurement){ .finders = 1 });
	g_assert_cmpuint(corpus_gain(corpus, other_way), ==, 1);
	g_assert_false(wire_filter_has(fixture->filter, known));
	corpus_free(corpus);

	fixture->by_blocks = true;
	corpus = fixture_new_corpus(fixture);
	g_assert_cmpuint(corpus_gain(corpus, other_way), ==, 0);
	g_assert_cmpuint(corpus_gain(corpus, PLAIN), ==, 1);
	/* It is instrumented until this run has reached it too. */
	g_assert_false(wire_filter_has(fixture->filter, known));
	corpus_hide(corpus, other_way);
	g_assert_true(wire_filter_has(fixture->filter, known));
	corpus_free(corpus);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
		g_test_add_data_func(cases[i].name, &cases[i], test_triage);
	for (size_t i = 0; i < G_N_ELEMENTS(slow_cases); i++)
		g_test_add_data_func(slow_cases[i].name, &slow_cases[i], test_slow_program);
	g_test_add_func("/triage/by-blocks", test_by_blocks);
	g_test_add_func("/triage/cost-is-kept", test_cost_is_kept);
	return g_test_run();
}
