#include "invariants.h"
#include "prog/check/expect.h"
#include "prog/core/results.h"
#include "prog/minimise/minimise.h"
#include "prog/mutate/mutate.h"
#include "sample.h"

#include <string.h>

#define POOL_SIZE 16

struct setup {
	struct catalog *catalog;
	enum call_use *uses;
	struct choice_table *table;
	struct rng rng;
};
typedef struct setup Setup;

static void setup_clear(struct setup *setup)
{
	choice_table_free(setup->table);
	g_free(setup->uses);
	catalog_free(setup->catalog);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Setup, setup_clear)

/* Calls whose plainest arguments are near a limit, or over it. */
static struct catalog *oversized_catalog(void)
{
	return sample_compile(
		"resource id[int32]\n"
		"ioctl$free(id id) (cleanup)\n"
		"ioctl$ids(ids ptr[out, array[id, 200]])\n"
		"ioctl$input(data ptr[in, array[int8, 100000]], size len[data])\n"
		"ioctl$output(data ptr[out, array[int8, 600000]])\n"
		"ioctl$table(rows ptr[in, array[ptr[in, array[int16, 1000]], 1000]])\n"
		"ioctl$tree(root ptr[in, tree])\n"
		"tree {\n branches array[ptr[in, tree, opt], 8]\n}\n");
}

/* @calls is split at spaces. */
static struct setup setup_make(struct catalog *catalog, const char *calls)
{
	g_auto(GStrv) globs = g_strsplit(calls, " ", 0);
	struct call_filter filter = { .calls = (const char *const *)globs };
	g_autoptr(GError) err = NULL;
	enum call_use *uses = selection_make(catalog, &filter, NULL, &err);

	g_assert_no_error(err);
	return (struct setup){ catalog, uses, choice_table_new(catalog, uses), { 1 } };
}

static const struct campaign_case {
	const char *name;
	struct catalog *(*catalog)(void);
	const char *calls;
	size_t length, rounds;
} campaign_cases[] = {
	{ "sample", sample_catalog, "", 10, 3000 },
	{ "supported", sample_catalog, "listen read", 6, 500 },
	{ "no-arguments", sample_catalog, "getpid", 3, 50 },
	{ "shortest", sample_catalog, "", 1, 500 },
	{ "longest", sample_catalog, "", 100, 200 },
	{ "oversized", oversized_catalog, "", 3, 20 },
	{ "large-output", oversized_catalog, "ioctl$output", 6, 20 },
	{ "conditional", sample_conditional_catalog, "", 5, 2000 },
	{ "builtin", sample_builtin_catalog, "", 10, 4000 },
};

/* The minimiser's best, when it is told at random whether a trial holds. */
static struct prog *shrink(struct setup *setup, const struct prog *prog)
{
	g_autoptr(Minimiser) minimiser =
		minimiser_new(prog, prog_length(prog) - 1, MINIMISE_ARGUMENTS);
	int keep;

	for (int i = 0; i < 100 && minimiser_trial(minimiser, &keep); i++)
		minimiser_tell(minimiser, rng_one_in(&setup->rng, 3));
	return prog_clone(minimiser_best(minimiser, &keep));
}

/* Breeds programs as a campaign does, checks each, and returns a digest of them all. */
static char *run_campaign(const struct campaign_case *c, size_t rounds)
{
	g_auto(Setup) setup = setup_make(c->catalog(), c->calls);
	g_autoptr(GChecksum) digest = g_checksum_new(G_CHECKSUM_MD5);
	struct prog *pool[POOL_SIZE] = { 0 };

	for (size_t i = 0; i < rounds; i++) {
		struct prog **slot = &pool[i % POOL_SIZE];
		const struct prog *donor = pool[rng_below(&setup.rng, POOL_SIZE)];
		struct prog *prog =
			*slot && !rng_one_in(&setup.rng, 5)
				? prog_mutate(*slot, donor, setup.table, &setup.rng, c->length)
				: prog_generate(setup.table, &setup.rng, c->length);
		g_autofree char *text = sample_print(prog);

		g_checksum_update(digest, (const uint8_t *)text, -1);
		invariants_assert(prog, setup.uses);
		sample_assert_round_trip(setup.catalog, prog);
		prog_free(*slot);
		*slot = prog;
		if (rng_one_in(&setup.rng, 8)) {
			*slot = shrink(&setup, prog);
			invariants_assert_canaries(*slot);
			sample_assert_round_trip(setup.catalog, *slot);
			prog_free(prog);
		}
	}
	for (size_t i = 0; i < POOL_SIZE; i++)
		prog_free(pool[i]);
	return g_strdup(g_checksum_get_string(digest));
}

static void test_campaign(const void *data)
{
	const struct campaign_case *c = data;
	g_autofree char *digest = run_campaign(c, c->rounds);

	/* For comparing the builds of two compilers. */
	g_test_message("digest %s", digest);
}

static void test_deterministic(void)
{
	g_autofree char *first = run_campaign(&campaign_cases[0], 300);
	g_autofree char *second = run_campaign(&campaign_cases[0], 300);

	g_assert_cmpstr(first, ==, second);
}

static void test_plain(const void *data)
{
	const struct campaign_case *c = data;
	g_autoptr(Catalog) catalog = c->catalog();

	for (size_t i = 0; i < catalog_syscall_count(catalog); i++) {
		g_autoptr(Prog) prog = prog_new_default(catalog_syscall(catalog, i));

		g_assert_cmpuint(prog_length(prog), ==, 1);
		invariants_assert(prog, NULL);
		sample_assert_round_trip(catalog, prog);
	}
}

/* Every call that is made on its own can be judged, or it would be no use as a sentinel. */
static void test_one_call(void)
{
	g_auto(Setup) setup = setup_make(sample_builtin_catalog(), "");
	struct expectation expectations[WIRE_MAX_CALLS];
	const struct syscall *syscall = catalog_find(setup.catalog, "fcntl$F_GETPIPE_SZ");
	unsigned judged = 0;

	for (int i = 0; i < 1000; i++) {
		g_autoptr(Prog) prog = prog_generate_call(setup.table, &setup.rng, syscall);
		size_t last = prog_length(prog) - 1;

		invariants_assert(prog, setup.uses);
		prog_expect(prog, expectations);
		g_assert_true(prog_syscall(prog, last) == syscall);
		g_assert_cmpuint(prog->calls[last]->args[0].uses, !=, 0);
		judged += expectations[last].judged;
	}
	g_assert_cmpuint(judged, ==, 1000);
}

/* How many of 2000 programs, mutated from @seed or else generated, have a call to be refused. */
static const struct drop_case {
	const char *name, *calls, *seed;
	unsigned fewest, most;
} drop_cases[] = {
	{ "seldom-in-all", "", NULL, 0, 12 },
	{ "where-it-tells", "setuid$root getuid", NULL, 40, 120 },
	{ "not-for-generations", "getuid", "setuid$root() (unprivileged)", 200, 600 },
};

static void test_drop(const void *data)
{
	const struct drop_case *c = data;
	g_auto(Setup) setup = setup_make(sample_builtin_catalog(), c->calls);
	g_autoptr(Prog) seed = c->seed ? sample_parse(setup.catalog, c->seed) : NULL;
	unsigned count = 0;

	for (int i = 0; i < 2000; i++) {
		g_autoptr(Prog) prog = seed ? prog_mutate(seed, NULL, setup.table, &setup.rng, 10)
					    : prog_generate(setup.table, &setup.rng, 10);
		bool dropped = false, tried = false;

		for (size_t j = 0; j < prog->length; j++) {
			dropped |= prog->calls[j]->unprivileged;
			tried |= dropped && prog_syscall(prog, j)->privileged;
		}
		g_assert_true(seed || dropped == tried);
		count += tried;
	}
	g_assert_cmpuint(count, >=, c->fewest);
	g_assert_cmpuint(count, <=, c->most);
}

#define LISTENER "r0 = socket()\nbind(r0, {2, 1, 5})\nlisten(r0, 1)"

/* How many of 1000 programs, mutated from @seed or else generated, match a regular expression. */
static const struct frequency_case {
	const char *name, *calls, *seed, *pattern;
	unsigned fewest, most;
} frequency_cases[] = {
	{ "threads-results", "listen", NULL, "listen\\(0x", 1, 150 },
	{ "supports-only-supply", "listen", NULL, "^socket", 0, 30 },
	{ "async-is-rare", "", NULL, "async", 5, 40 },
	{ "reaches-length", "", LISTENER, "\\A(.+\n){10,14}\\z", 980, 1000 },
	{ "grows-on-own-state", "", LISTENER, "(?s)(\\(r0\\b.*){5}", 600, 1000 },
	{ "connects-a-peer", "", LISTENER, "(?s)listen\\(r0.*connect\\(r[1-9], [^\n]*0x1, 0x5", 80,
	  1000 },
	{ "inserts-between", "", LISTENER, "bind\\(r0.*\n(.*\n)+listen\\(r0, 0x1\\)", 200, 1000 },
	{ "reuses-file-names", "unlink", "unlink('./own')", "(?s)own.*own.*own", 600, 1000 },
	{ "keeps-seed-paths-private", "unlink", "open('/proc/x')\nopen('../x')", "unlink.*/x", 0,
	  0 },
	{ "leaves-seed-only-calls", "", "reboot(7)", "(?s)reboot\\((?!0x7\\))|reboot.*reboot", 0,
	  0 },
	{ "keeps-pointees-in-mappings", "getpid", "write(1, &(0x7f0000800000)='a')",
	  "write(?!.*7f00008)", 0, 0 },
};

static void test_frequency(const void *data)
{
	const struct frequency_case *c = data;
	g_auto(Setup) setup = setup_make(sample_catalog(), c->calls);
	g_autoptr(Prog) seed = c->seed ? sample_parse(setup.catalog, c->seed) : NULL;
	g_autoptr(GRegex) regex = g_regex_new(c->pattern, G_REGEX_MULTILINE, 0, NULL);
	unsigned matches = 0;

	for (int i = 0; i < 1000; i++) {
		g_autoptr(Prog) prog = seed ? prog_mutate(seed, NULL, setup.table, &setup.rng, 10)
					    : prog_generate(setup.table, &setup.rng, 10);
		g_autofree char *text = sample_print(prog);

		matches += g_regex_match(regex, text, 0, NULL);
	}
	g_test_message("%u matches", matches);
	g_assert_cmpuint(matches, >=, c->fewest);
	g_assert_cmpuint(matches, <=, c->most);
}

static void test_any(void)
{
	g_auto(Setup) setup = setup_make(sample_catalog(), "listen bind");
	g_autoptr(Prog) seed = sample_parse(
		setup.catalog,
		"r0 = socket()\nbind(r0, &AUTO=ANY=[@ANYBLOB=\"0200\", @ANYRES32=r0], 6)");
	unsigned changed = 0, rewired = 0;

	for (int i = 0; i < 1000; i++) {
		g_autoptr(Prog) prog = prog_mutate(seed, seed, setup.table, &setup.rng, 5);
		g_autofree char *text = sample_print(prog);

		sample_assert_round_trip(setup.catalog, prog);
		changed += strstr(text, "=ANY=[") &&
			   !strstr(text, "[@ANYBLOB=\"0200\", @ANYRES32=r0]");
		rewired += strstr(text, "@ANYRES32=r1") || strstr(text, "@ANYRES64=r0");
	}
	g_assert_cmpuint(changed, >, 50);
	g_assert_cmpuint(rewired, >, 5);
}

static void test_splice(void)
{
	g_auto(Setup) setup = setup_make(sample_catalog(), "listen bind");
	g_autoptr(Prog) seed = sample_parse(setup.catalog, LISTENER);
	g_autoptr(Prog) donor =
		sample_parse(setup.catalog, "r0 = socket()\nreboot(1)\nlisten(r0, 0xd0d0)");
	unsigned rewired = 0;

	for (int i = 0; i < 1000; i++) {
		g_autoptr(Prog) prog = prog_mutate(seed, donor, setup.table, &setup.rng, 5);
		g_autofree char *text = sample_print(prog);

		invariants_assert(prog, setup.uses);
		rewired += strstr(text, "listen(r0, 0xd0d0)") != NULL;
	}
	g_assert_cmpuint(rewired, >, 50);
}

/* The learner keeps such a result to see where the number is taken again. */
static void test_plain_number_as_a_result(void)
{
	g_auto(Setup) setup = setup_make(
		sample_compile("resource id[int32]\nioctl$count(count ptr[out, int32[3:9]])\n"
			       "ioctl$make() id\nioctl$use(id id)\n"),
		"ioctl$use");
	g_autoptr(Prog) seed = sample_parse(setup.catalog, "ioctl$count(&AUTO=3)");

	seed->calls[0]->args[0].children[0].defines = seed->id_limit++;
	for (int i = 0; i < 200; i++) {
		g_autoptr(Prog) prog = prog_mutate(seed, seed, setup.table, &setup.rng, 5);
		g_autofree struct result *results = results_list(prog);

		for (size_t id = 1; id < prog->id_limit; id++)
			g_assert_true(results[id].resource || !results[id].users);
	}
}

int main(int argc, char **argv)
{
	static const struct campaign_case catalogs[] = {
		{ .name = "sample", .catalog = sample_catalog },
		{ .name = "oversized", .catalog = oversized_catalog },
		{ .name = "conditional", .catalog = sample_conditional_catalog },
		{ .name = "builtin", .catalog = sample_builtin_catalog },
	};

	g_test_init(&argc, &argv, NULL);
	SAMPLE_ADD_CASES("/generate/plain", catalogs, test_plain);
	SAMPLE_ADD_CASES("/generate/campaign", campaign_cases, test_campaign);
	SAMPLE_ADD_CASES("/generate/frequency", frequency_cases, test_frequency);
	SAMPLE_ADD_CASES("/generate/drop", drop_cases, test_drop);
	g_test_add_func("/generate/one-call", test_one_call);
	g_test_add_func("/generate/deterministic", test_deterministic);
	g_test_add_func("/generate/splice", test_splice);
	g_test_add_func("/generate/number-as-result", test_plain_number_as_a_result);
	g_test_add_func("/generate/any", test_any);
	return g_test_run();
}
