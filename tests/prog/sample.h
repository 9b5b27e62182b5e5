/* A small catalog that has every kind of type, and short ways to get programs in and out of it. */
#pragma once
#include "prog/core/prog.h"

/* These abort the test on failure. The caller frees each result. */
struct catalog *sample_compile(const char *text); /* which may describe the sample's calls */
struct catalog *sample_catalog(void);
struct catalog *sample_conditional_catalog(void);
struct catalog *sample_builtin_catalog(void);
struct prog *sample_parse(const struct catalog *catalog, const char *text);
char *sample_print(const struct prog *prog);

/* Asserts that @prog prints, parses and prints to the same text, and to the same operations. */
void sample_assert_round_trip(const struct catalog *catalog, const struct prog *prog);

/* Registers each row of a table, under its name. */
#define SAMPLE_ADD_CASES(prefix, cases, test)                                                      \
	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {                                         \
		g_autofree char *path = g_strconcat(prefix, "/", (cases)[i].name, NULL);           \
		g_test_add_data_func(path, &(cases)[i], test);                                     \
	}
