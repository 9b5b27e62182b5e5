/* What the tests of the compiler share. */
#pragma once
#include "catalog/catalog.h"

/* Has the calls f, g and h, the constants ONE, TWO and FOUR, and GONE, which amd64 lacks. */
extern const struct catalog_source fixture_constants;

/* Compiles @text, as "t.txt", with fixture_constants. */
struct catalog *fixture_try(const char *text, GError **err);

/* The same, but an error fails the test. */
struct catalog *fixture_compile(const char *text);

/* Asserts that @err is about the input, starts with @place and holds @words. */
void fixture_assert_error(const GError *err, const char *place, const char *words);

/* Adds each row of @table as a test called @prefix and the row's name. */
#define fixture_add_rows(prefix, table, test)                                                      \
	for (size_t row = 0; row < G_N_ELEMENTS(table); row++) {                                   \
		g_autofree char *path = g_strconcat(prefix, table[row].name, NULL);                \
		g_test_add_data_func(path, &table[row], test);                                     \
	}
