/* Which drivers a modalias[] draws on. */
#include "prog/select/aliases.h"

#include "sample.h"

#include <string.h>

#define PICKS 1000

static const char *const lines[] = { "usb:v0001 one", "usb:v0002 many", "usb:v0003 many",
				     "usb:v0004 many", "hid:v0005 mouse" };

static const struct pick_case {
	const char *name, *pattern, *favoured, *driver;
	unsigned least, most; /* of PICKS */
} cases[] = {
	{ "drivers-are-equal", "usb", NULL, " one", 400, 600 },
	{ "other-bus", "usb", NULL, " mouse", 0, 0 },
	{ "glob", "usb:x:m*", NULL, " many", PICKS, PICKS },
	{ "no-match", "usb:x", NULL, "", 0, 0 },
	{ "empty-pattern", "", NULL, "", 0, 0 },
	{ "favoured", "usb", "one", " one", 900, PICKS - 1 },
	{ "favoured-does-not-match", "hid", "one", " mouse", PICKS, PICKS },
};

static void test_pick(const void *data)
{
	const struct pick_case *row = data;
	g_autoptr(Aliases) aliases = aliases_new((const char *const[]){ row->favoured, NULL });
	g_autoptr(GPtrArray) all = g_ptr_array_new();
	struct rng rng = { 1 };
	unsigned count = 0;

	for (size_t i = 0; i < G_N_ELEMENTS(lines); i++)
		g_ptr_array_add(all, (char *)lines[i]);
	aliases_add(aliases, all);
	for (int i = 0; i < PICKS; i++) {
		const char *line = aliases_pick(aliases, &rng, row->pattern);

		count += line && g_str_has_suffix(line, row->driver);
	}
	g_assert_cmpuint(count, >=, row->least);
	g_assert_cmpuint(count, <=, row->most);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	SAMPLE_ADD_CASES("/aliases", cases, test_pick);
	return g_test_run();
}
