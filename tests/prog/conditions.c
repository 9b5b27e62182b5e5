/* Conditional fields and options, in each part that reads or changes a program. */
#include "prog/check/conformance.h"
#include "prog/minimise/minimise.h"
#include "prog/mutate/hints.h"
#include "prog/mutate/mutate.h"
#include "sample.h"

#include <string.h>

static void assert_matches(const struct prog *prog, const char *glob)
{
	g_autofree char *text = sample_print(prog);

	if (!g_pattern_match_simple(glob, text))
		g_assert_cmpstr(text, ==, glob);
}

static const struct text_case {
	const char *name, *text, *printed;
	bool conforms;
} text_cases[] = {
	{ "absent", "ioctl$frame({{2, 0}})", "*={{0x2}, 0x0, @void, @void, @void}, 0x4)\n", true },
	{ "and-before-equal", "ioctl$frame({{5, 0}, AUTO})",
	  "*, 0x1, @value, @void, @void}, 0x6)\n", true },
	{ "elements", "ioctl$frame({{1, 0}, AUTO, @value=[7, 8]})",
	  "*{0x1}, 0x2, @value=[0x7, 0x8]*", true },
	{ "two-fields", "ioctl$frame({{2, 2}})", "*@void, @value, @void}, 0x8)\n", true },
	{ "later-field", "ioctl$frame({{2, 0}, 0, AUTO, AUTO, AUTO, 0x6b1d})",
	  "*@void, @value, @void, 0x6b1d}, 0x8)\n", true },
	{ "parent-is-the-struct", "ioctl$frame({{2, 1}})", "*@void, @void, @value=0x5}, 0x5)\n",
	  true },
	{ "wrongly-there", "ioctl$frame({{2, 0}, 0, @void, @value})", "*@value, @void}, 0x8)\n",
	  false },
	{ "wrongly-absent", "ioctl$frame({{2, 2}, 0, @void, @void})", "*@void, @void}, 0x4)\n",
	  false },
	{ "option", "ioctl$tagged({@one=5, 1})", "*={@one=0x5, 0x1})\n", true },
	{ "last-option", "ioctl$tagged({AUTO, 1})", "*={@other, 0x1})\n", true },
	{ "wrong-option", "ioctl$tagged({@one, 2})", "*={@one, 0x2})\n", false },
	{ "template", "ioctl$tagged({@two=&AUTO=AUTO, 2})", "*@two=*@void, @value, @void}, 0x2})\n",
	  true },
	{ "other-argument", "ioctl$apart({1}, {}, 1, @owner)", "*={@value}, 0x1, @owner)\n", true },
	{ "bad-pointer", "ioctl$apart(0, {})", "*={@void}, 0x0, @none)\n", true },
	{ "raw-data", "ioctl$apart(&AUTO=ANY=[], {@value})", "*={@value}, 0x0, @none)\n", false },
	{ "nested", "ioctl$tree({AUTO, 1, @value=[{AUTO, 0}]})",
	  "*={0x8, 0x1, @value=[{0x4, 0x0, @void}]})\n", true },
};

static void test_text(const void *data)
{
	const struct text_case *c = data;
	g_autoptr(Catalog) catalog = sample_conditional_catalog();
	g_autoptr(Prog) prog = sample_parse(catalog, c->text);

	assert_matches(prog, c->printed);
	g_assert_cmpuint(conformance_check(prog).conforms, ==, c->conforms);
	sample_assert_round_trip(catalog, prog);
}

static void test_hint(void)
{
	g_autoptr(Catalog) catalog = sample_conditional_catalog();
	g_autoptr(Prog) prog =
		sample_parse(catalog, "ioctl$frame({{2, 0}, 0, @void, @void, @void, 9})");
	g_autoptr(GArray) comparisons = g_array_new(false, false, sizeof(struct comparison));

	g_array_append_vals(comparisons, &(struct comparison){ 0x6b1d, 9, 2, true }, 1);

	g_autoptr(CallHints) hints = call_hints_new(prog, 0, comparisons);
	g_autoptr(Prog) tried = call_hints_next(hints, 1);
	assert_matches(tried, "*@void, @value, @void, 0x6b1d}, 0x8)\n");
}

static const struct minimise_case {
	const char *name, *text, *best;
} minimise_cases[] = {
	{ "field-goes", "ioctl$tree({AUTO, 1, @value=[AUTO]})", "*={0x4, 0x0, @void})\n" },
	{ "option-goes", "ioctl$tagged({@one=5, 1})", "ioctl$tagged(&(0x7f0000000000))\n" },
	{ "field-comes", "ioctl$grows({1}, &AUTO=0)",
	  "*000)={0x0, @value=&(0x7f0000000010)}, &(0x7f0000000018))\n" },
};

static void test_minimise(const void *data)
{
	const struct minimise_case *c = data;
	g_autoptr(Catalog) catalog = sample_conditional_catalog();
	g_autoptr(Prog) prog = sample_parse(catalog, c->text);
	g_autoptr(Minimiser) minimiser = minimiser_new(prog, 0, MINIMISE_ARGUMENTS);

	for (const struct prog *trial; (trial = minimiser_trial(minimiser, NULL));) {
		g_assert_true(conformance_check(trial).conforms);
		minimiser_tell(minimiser, true);
	}
	assert_matches(minimiser_best(minimiser, NULL), c->best);
}

/* Of 500 programs, mutated from @seed or else generated, at least @fewest have @words. */
static const struct frequency_case {
	const char *name, *call, *seed, *words;
	unsigned fewest;
} frequency_cases[] = {
	{ "option-before-its-tag", "ioctl$tagged", NULL, "@two=&", 50 },
	{ "maker-for-a-field", "ioctl$frame", NULL, "@value=r0", 10 },
	{ "in-a-register", "ioctl$apart", NULL, "0x1, @owner=r", 100 },
	{ "list-of-itself", "ioctl$tree", NULL, "]}]}", 20 },
	{ "follows-a-mutated-value", "ioctl$grows", "ioctl$grows({1})", "{0x0, @value=&", 50 },
	{ "mutates-the-option", "ioctl$tagged", "ioctl$tagged({@other, 1})", "@one", 50 },
};

static void test_frequency(const void *data)
{
	const struct frequency_case *c = data;
	g_autoptr(Catalog) catalog = sample_conditional_catalog();
	g_autofree enum call_use *uses = g_new0(enum call_use, catalog_syscall_count(catalog));
	g_autoptr(Prog) seed = c->seed ? sample_parse(catalog, c->seed) : NULL;
	struct rng rng = { 1 };
	unsigned matches = 0;

	uses[catalog_find(catalog, "socket")->index] = CALL_SUPPORTS;
	uses[catalog_find(catalog, c->call)->index] = CALL_CHOSEN;

	struct choice_table *table = choice_table_new(catalog, uses);
	for (int i = 0; i < 500; i++) {
		g_autoptr(Prog) prog = seed ? prog_mutate(seed, NULL, table, &rng, 1)
					    : prog_generate(table, &rng, 1);
		g_autofree char *text = sample_print(prog);

		matches += strstr(text, c->words) != NULL;
	}
	choice_table_free(table);
	g_assert_cmpuint(matches, >=, c->fewest);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	SAMPLE_ADD_CASES("/conditions/text", text_cases, test_text);
	SAMPLE_ADD_CASES("/conditions/minimise", minimise_cases, test_minimise);
	SAMPLE_ADD_CASES("/conditions/frequency", frequency_cases, test_frequency);
	g_test_add_func("/conditions/hint", test_hint);
	return g_test_run();
}
