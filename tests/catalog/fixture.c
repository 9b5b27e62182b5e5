#include "fixture.h"

#include "base/failure.h"

#include <string.h>

const struct catalog_source fixture_constants = {
	"t.txt.const",
	"arches = 386, amd64\n"
	"__NR_f = 1\n__NR_g = 2\n__NR_h = 3\n__NR_old = 4, amd64:???\n"
	"ONE = 1\nTWO = 2\nFOUR = 4\nGONE = 8, amd64:???\n",
};

struct catalog *fixture_try(const char *text, GError **err)
{
	const struct catalog_source sources[] = { { "t.txt", text }, fixture_constants };

	return catalog_compile(sources, G_N_ELEMENTS(sources), err);
}

struct catalog *fixture_compile(const char *text)
{
	g_autoptr(GError) err = NULL;
	struct catalog *catalog = fixture_try(text, &err);

	g_assert_no_error(err);
	return catalog;
}

void fixture_assert_error(const GError *err, const char *place, const char *words)
{
	g_assert_error(err, FAILURE, FAILURE_INPUT);
	if (!g_str_has_prefix(err->message, place) || !strstr(err->message, words))
		g_test_fail_printf("wanted <%s> and <%s>, got <%s>", place, words, err->message);
}
