/* Hits to signal: what is new, which call gets the credit, and the caps. */
#include "fuzz/steer/states.h"

#include "fixture.h"
#include "fuzz/signal_set.h"
#include "prog/text/text.h"

#include <string.h>

#define FIELDS 2

struct bench {
	struct fixture *fixture;
	struct watch *watch;
	struct states *states;
};

static void resume(struct bench *bench)
{
	states_free(bench->states);
	bench->states = states_new(&bench->fixture->run);
	states_follow(bench->states, bench->watch);
}

static void set_up(struct bench *bench, G_GNUC_UNUSED const void *data)
{
	bench->fixture = fixture_new("define __NR_getpid 1\ngetpid()\n");
	bench->watch = watch_new("f", NULL);
	for (int i = 0; i < FIELDS; i++)
		watch_add(bench->watch, &(struct watch_field){ .text = i ? "s->b" : "s->a",
							       .bits = 64,
							       .mask = UINT64_MAX });
	resume(bench);
}

static void tear_down(struct bench *bench, G_GNUC_UNUSED const void *data)
{
	states_free(bench->states);
	watch_free(bench->watch);
	fixture_free(bench->fixture);
}

/* One call for each word, "SUBJECT:A,B", in which "-" stands for a NULL in the chain. */
static struct job *job_seeing(const struct bench *bench, const char *script)
{
	g_auto(GStrv) words = g_strsplit(script, " ", -1);
	g_autoptr(GString) text = g_string_new(NULL);

	for (size_t i = 0; words[i]; i++)
		g_string_append(text, "getpid()\n");
	struct job *job =
		job_new(prog_parse(bench->fixture->catalog, text->str, NULL), WIRE_TRACE_NEW);

	job->hits = g_array_new(false, false, sizeof(struct hit));
	job->raw_values = signal_set_new();
	for (size_t i = 0; words[i]; i++) {
		g_auto(GStrv) parts = g_strsplit_set(words[i], ":,", -1);
		struct hit hit = { .call = i,
				   .subject = *parts[0],
				   .first_value = job->raw_values->len };

		for (int field = 0; field < FIELDS; field++) {
			uint64_t value = g_ascii_strtoull(parts[1 + field], NULL, 10);

			hit.absent |= g_str_equal(parts[1 + field], "-") << field;
			g_array_append_val(job->raw_values, value);
		}
		g_array_append_val(job->hits, hit);
	}
	return job;
}

/* Keeps all that @script shows. Returns how many pieces each call was the first to bring. */
static char *run(const struct bench *bench, const char *script)
{
	g_autoptr(Job) job = job_seeing(bench, script);
	GString *finds = g_string_new(NULL);

	store_add_program(bench->fixture->run.store, script, 1);
	states_credit(bench->states, job);
	for (size_t call = 0; call < prog_length(job->prog); call++) {
		g_autoptr(GArray) signals = signal_set_of(job, call);
		unsigned count = 0;

		for (size_t i = 0; i < signals->len; i++) {
			g_assert_true(signal_is_state(signal_set_at(signals, i)));
			count += states_gain(bench->states, signal_set_at(signals, i)) > 0;
			states_keep(bench->states, signal_set_at(signals, i), script);
		}
		g_string_append_printf(finds, "%s%u", call ? " " : "", count);
	}
	return g_string_free(finds, false);
}

static const struct finds_case {
	const char *name, *before, *script, *finds;
} cases[] = {
	{ "/states/two-values-and-a-tuple", NULL, "x:0,0", "3" },
	{ "/states/the-same-again", "x:0,0", "y:0,0 y:0,0", "0 0" },
	{ "/states/credit-goes-to-the-call", "x:0,0", "x:0,0 x:1,0 x:1,0", "0 3 0" },
	{ "/states/tuple-of-known-values", "x:0,1 y:1,0", "x:1,1", "1" },
	{ "/states/step-between-known-states", "x:0,0 y:1,0", "x:0,0 x:1,0", "0 1" },
	{ "/states/steps-have-a-direction", "x:0,0 x:1,0", "x:1,0 x:0,0", "0 1" },
	{ "/states/objects-keep-apart", "x:0,0 y:1,0", "x:0,0 y:1,0 x:0,0", "0 0 0" },
	{ "/states/two-known-steps-in-a-row", "x:0,0 x:1,0 y:1,0 y:2,0", "x:0,0 x:1,0 x:2,0",
	  "0 0 1" },
	{ "/states/null-is-not-zero", "x:0,0", "x:-,0", "2" },
};

static void test_finds(struct bench *bench, const void *data)
{
	const struct finds_case *c = data;

	if (c->before)
		g_free(run(bench, c->before));
	resume(bench);
	g_autofree char *finds = run(bench, c->script);
	g_assert_cmpstr(finds, ==, c->finds);
	g_assert_cmpstr(bench->fixture->said->str, ==, "");
}

static void append_tuple(const struct store_state *state, void *text)
{
	if (state->kind == STATE_TUPLE)
		g_string_append_printf(text, "%s <- %s;", state->text, state->program);
}

static void test_stored_with_a_program(struct bench *bench, G_GNUC_UNUSED const void *data)
{
	g_autoptr(GString) text = g_string_new(NULL);

	g_free(run(bench, "x:7,-"));
	store_each_state(bench->fixture->run.store, append_tuple, text);
	g_assert_cmpstr(text->str, ==, "s->a = 7\ns->b = absent <- x:7,-;");
}

static void count_state(const struct store_state *state, void *counts)
{
	((unsigned *)counts)[state->kind]++;
}

static void append_caps(const struct store_watch *watch, void *text)
{
	g_string_append(text, watch->caps ?: "");
}

static const struct cap_case {
	const char *name;
	unsigned values; /* of each field */
	enum state_kind kind;
	unsigned most;
	const char *words;
} caps[] = {
	{ "/states/cap/counter", 100000, STATE_VALUE, FIELDS *STATES_MAX_VALUES,
	  "64 values of s->a" },
	{ "/states/cap/tuples", 40, STATE_TUPLE, STATES_MAX_TUPLES, "256 states" },
	{ "/states/cap/steps", 10, STATE_STEP, STATES_MAX_STEPS, "512 steps" },
	{ "/states/cap/trails", 3, STATE_TRAIL, STATES_MAX_TRAILS, "128 pairs of steps" },
};

static void test_cap(struct bench *bench, const void *data)
{
	const struct cap_case *c = data;
	g_autoptr(GRand) random = g_rand_new_with_seed(1);
	g_autoptr(GString) stored = g_string_new(NULL);
	unsigned counts[STATE_KIND_COUNT] = { 0 };

	for (int i = 0; i < 500; i++) {
		g_autoptr(GString) script = g_string_new(NULL);

		for (int call = 0; call < 4; call++) {
			int a = g_rand_int_range(random, 0, c->values);

			g_string_append_printf(script, "%sx:%d,%d", call ? " " : "", a,
					       g_rand_int_range(random, 0, c->values));
		}
		g_free(run(bench, script->str));
	}
	store_each_state(bench->fixture->run.store, count_state, counts);
	g_assert_cmpuint(counts[c->kind], ==, c->most);
	const char *said = strstr(bench->fixture->said->str, c->words);
	g_assert_nonnull(said);
	g_assert_null(strstr(said + 1, c->words));

	/* A later run may never meet the cap, but the graph is still not whole. */
	resume(bench);
	store_each_watch(bench->fixture->run.store, append_caps, stored);
	g_assert_nonnull(strstr(stored->str, c->words));
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
		g_test_add(cases[i].name, struct bench, &cases[i], set_up, test_finds, tear_down);
	for (size_t i = 0; i < G_N_ELEMENTS(caps); i++)
		g_test_add(caps[i].name, struct bench, &caps[i], set_up, test_cap, tear_down);
	g_test_add("/states/stored-with-a-program", struct bench, NULL, set_up,
		   test_stored_with_a_program, tear_down);
	return g_test_run();
}
