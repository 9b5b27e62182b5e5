#include "prog/text/script.h"

#include "base/rng.h"
#include "sample.h"

#include <string.h>
#include <unistd.h>

#define WHOLE                                                                                      \
	"# repeat: 1 ms\n# pause: 2 ms\n# patience: 3 ms\n# wait: 4 ms\n"                          \
	"# program 1, worker 2\ngetpid()\n\n# program 2\ngetuid()\n"

static const struct script_case {
	const char *name, *text, *printed, *error;
} cases[] = {
	{ "plain", "# a title\ngetpid()\n", "getpid()\n", NULL },
	{ "whole", WHOLE, WHOLE, NULL },
	{ "as-typed", "\xef\xbb\xbf#Wait : 4ms \r\n\r\n # program 7, worker 3\r\n#\r\ngetpid()\r\n",
	  "# wait: 4 ms\n# program 1, worker 3\ngetpid()\n", NULL },
	{ "prose", "# wait: for the timer\ngetpid()\n", "getpid()\n", NULL },
	{ "seconds", "# wait: 2 s\ngetpid()\n", "# wait: 2000 ms\ngetpid()\n", NULL },
	{ "too-long", "\n# wait: 600001 ms\ngetpid()\n", NULL, ":2:1: " },
	{ "no-such-worker", "# program 1, worker 65\ngetpid()\n", NULL, ":1:1: 65 is not" },
	{ "empty", "# wait: 1 ms\n", NULL, "no calls" },
};

static char *reprint(const struct catalog *catalog, const char *text, GError **err)
{
	g_autofree char *path = NULL;

	close(g_file_open_tmp(NULL, &path, NULL));
	g_assert_true(g_file_set_contents_full(path, text, -1, 0, 0600, NULL));
	g_autoptr(Script) script = script_read(catalog, path, err);
	GString *out = g_string_new(NULL);

	unlink(path);
	if (script)
		script_print(script, out);
	return g_string_free(out, !script);
}

static void test_read(const void *data)
{
	const struct script_case *c = data;
	g_autoptr(Catalog) catalog = catalog_load(true, NULL, NULL);
	g_autoptr(GError) err = NULL;
	g_autofree char *printed = reprint(catalog, c->text, &err);

	g_assert_cmpstr(printed, ==, c->printed);
	g_assert_true(!c->error || strstr(err->message, c->error));
}

static void test_mangled(void)
{
	g_autoptr(Catalog) catalog = catalog_load(true, NULL, NULL);
	struct rng rng = { 1 };

	for (int round = 0; round < 300; round++) {
		char text[] = WHOLE;
		g_autoptr(GError) err = NULL;

		for (int i = 0; i < 3; i++)
			text[rng_below(&rng, strlen(text))] = "09 \n#,s\xff"[rng_below(&rng, 8)];
		g_autofree char *once = reprint(catalog, text, &err);
		g_autofree char *twice = once ? reprint(catalog, once, NULL) : NULL;
		g_assert_true(once || err);
		g_assert_cmpstr(once, ==, twice);
	}
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	SAMPLE_ADD_CASES("/script", cases, test_read);
	g_test_add_func("/script/mangled", test_mangled);
	return g_test_run();
}
