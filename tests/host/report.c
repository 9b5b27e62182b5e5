#include "crash/report.h"

#include "base/printable.h"
#include "base/rng.h"

#include <string.h>

static const struct title_case {
	const char *sample, *console, *title;
} cases[] = {
	{ "bug", NULL, "BUG in lkdtm_BUG" },
	{ "warning", NULL, "WARNING in lkdtm_WARNING" },
	{ "protection-fault", NULL, "general protection fault in lkdtm_EXCEPTION" },
	{ "panic", NULL, "panic in lkdtm_PANIC" },
	{ "use-after-free", NULL, "KASAN: slab-use-after-free Read in lkdtm_READ_AFTER_FREE" },
	{ "out-of-bounds", NULL, "KASAN: slab-out-of-bounds Write in lkdtm_SLAB_LINEAR_OVERFLOW" },
	{ "refcount", NULL, "refcount bug in lkdtm_REFCOUNT_INC_ZERO" },
	{ "user-segfault", NULL, NULL },
	{ "clean-boot", NULL, NULL },
	{ "compiler-suffix", "Oops: divide error: 0000 [#1]\r\nRIP: 0010:f.isra.0+0x1/0x9 [m]\r\n",
	  "divide error in f" },
	{ "caller-id", "[    1.000000][  T12] Kernel panic - not syncing: x\n", "panic" },
	{ "inside-a-line", "[    1.000000] process 'BUG: KASAN: x' used obsolete call\n", NULL },
	{ "advice", "WARNING: the mand mount option is being deprecated\n", NULL },
};

static char *console_of(const struct title_case *c)
{
	g_autofree char *name = g_strconcat(c->sample, ".log", NULL);
	g_autofree char *path =
		g_test_build_filename(G_TEST_DIST, "../samples/console", name, NULL);
	char *console = g_strdup(c->console);

	g_assert_true(console || g_file_get_contents(path, &console, NULL, NULL));
	return console;
}

static void test_title(const void *data)
{
	const struct title_case *c = data;
	g_autofree char *console = console_of(c);
	g_autoptr(Report) report = report_find(console);

	g_assert_cmpstr(report ? report->title : NULL, ==, c->title);
	g_assert_cmpint(report_starts_in(console), ==, c->title != NULL);
	if (report)
		g_assert_cmpint(report->text[0], !=, '[');
}

static void test_mangled(void)
{
	struct rng rng = { 1 };

	for (int round = 0; round < 200; round++) {
		g_autofree char *bytes = console_of(&cases[rng_below(&rng, G_N_ELEMENTS(cases))]);
		size_t size = strlen(bytes);

		for (size_t i = rng_below(&rng, size / 20); i; i--)
			bytes[rng_below(&rng, size)] = (char)rng_next(&rng);
		g_autofree char *console = printable_new(bytes, size - rng_below(&rng, size / 8));
		g_autoptr(Report) report = report_find(console);

		g_assert_null(strpbrk(console, "\033\r\a"));
		for (const char *at = report ? report->title : ""; *at; at++)
			g_assert_true(g_unichar_isprint((unsigned char)*at) || *at & 0x80);
	}
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		g_autofree char *name = g_strconcat("/report/", cases[i].sample, NULL);

		g_test_add_data_func(name, &cases[i], test_title);
	}
	g_test_add_func("/report/mangled", test_mangled);
	return g_test_run();
}
