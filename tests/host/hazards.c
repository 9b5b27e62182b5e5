#include "fuzz/hazards.h"

#include "prog/text.h"

#define REPRODUCER "getuid()\numask(0x4)\n"
#define MIXED "umask(0x4)\ngetuid()\numask(0x1)\numask(0x4)\ngetpid()\n"

/* The crash strikes at second 0, and then at each of @strikes that is not 0. */
static const struct hazard_case {
	const char *name, *reproducer;
	double strikes[2], now;
	const char *prog, *left;
} cases[] = {
	{ "guess", NULL, { 0 }, 5, MIXED, "getuid()\ngetpid()\n" },
	{ "guess-runs-out", NULL, { 0 }, 15, MIXED, MIXED },
	{ "longer-each-time", NULL, { 15 }, 30, MIXED, "getuid()\ngetpid()\n" },
	{ "never-empty", NULL, { 0 }, 5, "umask(0x1)\n", "umask(0x1)\n" },
	{ "order-and-values",
	  REPRODUCER,
	  { 0 },
	  30,
	  MIXED,
	  "umask(0x4)\ngetuid()\numask(0x1)\ngetpid()\n" },
	{ "any-value", REPRODUCER, { 1 }, 30, MIXED, "umask(0x4)\ngetuid()\ngetpid()\n" },
	{ "last-call-alone", REPRODUCER, { 1, 2 }, 30, MIXED, "getuid()\ngetpid()\n" },
	{ "rare-stays-narrow",
	  REPRODUCER,
	  { 40 },
	  50,
	  MIXED,
	  "umask(0x4)\ngetuid()\numask(0x1)\ngetpid()\n" },
	{ "rare-stays-short", NULL, { 15, 100 }, 115, MIXED, MIXED },
	{ "known-runs-out", REPRODUCER, { 0 }, 70, MIXED, MIXED },
};

static void test_defuse(const void *data)
{
	const struct hazard_case *c = data;
	g_autoptr(Catalog) catalog = catalog_load(true, NULL, NULL);
	g_autoptr(Prog) prog = prog_parse(catalog, c->prog, NULL);
	g_autoptr(GString) left = g_string_new(NULL);
	const struct syscall *suspect = catalog_find(catalog, "umask");
	struct hazards *hazards = hazards_new();

	hazards_strike(hazards, "title", suspect, 0);
	if (c->reproducer) {
		g_autoptr(Script) script = script_new((struct timing){ 0 });
		g_autoptr(Prog) reproducer = prog_parse(catalog, c->reproducer, NULL);

		script_add(script, &(struct step){ reproducer, 0 });
		hazards_learn(hazards, "title", script, 0);
	}
	for (size_t i = 0; i < G_N_ELEMENTS(c->strikes) && c->strikes[i] > 0; i++)
		hazards_strike(hazards, "title", suspect, c->strikes[i]);
	hazards_defuse(hazards, prog, c->now);
	prog_print(prog, left);
	g_assert_cmpstr(left->str, ==, c->left);
	hazards_free(hazards);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		g_autofree char *name = g_strconcat("/hazards/", cases[i].name, NULL);

		g_test_add_data_func(name, &cases[i], test_defuse);
	}
	return g_test_run();
}
