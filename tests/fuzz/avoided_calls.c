#include "fuzz/calls/avoided_calls.h"

#include "prog/text/text.h"

#define REPRODUCER "getuid()\numask(0x4)\n"
#define MIXED "umask(0x4)\ngetuid()\numask(0x1)\numask(0x4)\ngetpid()\n"

#define BY_VALUE "umask(0x4)\ngetuid()\numask(0x1)\ngetpid()\n"
#define ANY_VALUE "umask(0x4)\ngetuid()\ngetpid()\n"
#define NO_UMASK "getuid()\ngetpid()\n"

/* The crash happens at second 0, and then in @culprit at each of @hits that is not 0. */
static const struct avoid_case {
	const char *name, *reproducer, *culprit;
	double hits[2], now;
	const char *prog, *left;
} cases[] = {
	{ "guess", NULL, NULL, { 0 }, 5, MIXED, NO_UMASK },
	{ "guess-runs-out", NULL, NULL, { 0 }, 15, MIXED, MIXED },
	{ "longer-each-time", NULL, NULL, { 15 }, 30, MIXED, NO_UMASK },
	{ "rare-stays-short", NULL, NULL, { 15, 100 }, 115, MIXED, MIXED },
	{ "never-empty", NULL, NULL, { 0 }, 5, "umask(0x1)\n", "umask(0x1)\n" },
	{ "order-and-values", REPRODUCER, NULL, { 0 }, 30, MIXED, BY_VALUE },
	{ "known-runs-out", REPRODUCER, NULL, { 0 }, 70, MIXED, MIXED },
	{ "rare-stays-narrow", REPRODUCER, NULL, { 40 }, 50, MIXED, BY_VALUE },
	{ "any-value", REPRODUCER, NULL, { 1 }, 30, MIXED, ANY_VALUE },
	{ "last-call-alone", REPRODUCER, NULL, { 1, 2 }, 30, MIXED, NO_UMASK },
	{ "same-way-again", REPRODUCER, MIXED, { 1, 2 }, 30, MIXED, BY_VALUE },
	{ "other-value", REPRODUCER, "getuid()\numask(2)", { 1, 2 }, 30, MIXED, ANY_VALUE },
	{ "without-a-call",
	  REPRODUCER,
	  "umask(4)",
	  { 1 },
	  30,
	  MIXED,
	  "getuid()\numask(0x1)\ngetpid()\n" },
};

static void check_avoid(const struct avoid_case *c, size_t enabled_calls)
{
	g_autoptr(Catalog) catalog = catalog_load(true, NULL, NULL);
	g_autoptr(Prog) prog = prog_parse(catalog, c->prog, NULL);
	g_autoptr(Prog) culprit = c->culprit ? prog_parse(catalog, c->culprit, NULL) : NULL;
	g_autoptr(GString) left = g_string_new(NULL);
	const struct syscall *suspect = catalog_find(catalog, "umask");
	struct avoided_calls *avoided = avoided_calls_new();

	avoided_calls_set_enabled(avoided, enabled_calls);
	avoided_calls_hit(avoided, "title", culprit, suspect, 0);
	if (c->reproducer) {
		g_autoptr(Script) script = script_new((struct timing){ 0 });
		g_autoptr(Prog) reproducer = prog_parse(catalog, c->reproducer, NULL);

		script_add(script, &(struct step){ reproducer, 0 });
		avoided_calls_learn(avoided, "title", script, 0);
	}
	for (size_t i = 0; i < G_N_ELEMENTS(c->hits) && c->hits[i] > 0; i++)
		avoided_calls_hit(avoided, "title", culprit, suspect, c->hits[i]);
	avoided_calls_remove(avoided, prog, c->now);
	prog_print(prog, left);
	g_assert_cmpstr(left->str, ==, c->left);
	avoided_calls_free(avoided);
}

static void test_avoid(const void *data)
{
	check_avoid(data, 4000);
}

static void test_few_calls(void)
{
	static const struct avoid_case few[] = {
		{ "at-first", REPRODUCER, NULL, { 1, 2 }, 20, MIXED, NO_UMASK },
		{ "soon-back", REPRODUCER, NULL, { 1, 2 }, 30, MIXED, MIXED },
		{ "narrow-as-long", REPRODUCER, NULL, { 0 }, 30, MIXED, BY_VALUE },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(few); i++)
		check_avoid(&few[i], 20);
}

#define ON(image) "mount_disk('minix', {'" image "\\x00'})\numask(1)\ngetuid()\ngetpid()\n"

/* The crash happens on minix-1 in umask, and then in @second_call if there is one. */
static const struct image_case {
	const char *name, *second_call, *prog;
	double now;
	size_t calls_left;
} image_cases[] = {
	{ "same-image", NULL, ON("minix-1"), 100, 3 },
	{ "other-image", NULL, ON("minix-2"), 5, 4 },
	{ "no-image", NULL, MIXED, 5, 5 },
	{ "runs-out", NULL, ON("minix-1"), 700, 4 },
	{ "same-call-again", "umask", ON("minix-1"), 100, 3 },
	{ "other-call", "getuid", ON("minix-1"), 100, 2 },
};

static void test_image(const void *data)
{
	const struct image_case *c = data;
	g_autoptr(Catalog) catalog = catalog_load(true, NULL, NULL);
	g_autoptr(Prog) prog = prog_parse(catalog, c->prog, NULL);
	g_autoptr(Prog) culprit = prog_parse(catalog, ON("minix-1"), NULL);
	struct avoided_calls *avoided = avoided_calls_new();

	avoided_calls_hit(avoided, "title", culprit, catalog_find(catalog, "umask"), 0);
	if (c->second_call)
		avoided_calls_hit(avoided, "title", culprit, catalog_find(catalog, c->second_call),
				  1);
	avoided_calls_remove(avoided, prog, c->now);
	g_assert_cmpuint(prog_length(prog), ==, c->calls_left);
	avoided_calls_free(avoided);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		g_autofree char *name = g_strconcat("/avoided/", cases[i].name, NULL);

		g_test_add_data_func(name, &cases[i], test_avoid);
	}
	for (size_t i = 0; i < G_N_ELEMENTS(image_cases); i++) {
		g_autofree char *name =
			g_strconcat("/avoided/on-image/", image_cases[i].name, NULL);

		g_test_add_data_func(name, &image_cases[i], test_image);
	}
	g_test_add_func("/avoided/few-calls", test_few_calls);
	return g_test_run();
}
