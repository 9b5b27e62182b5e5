/* The calls that go with the user's descriptions. */
#pragma once
#include "catalog/catalog.h"

/*
 * The names of the calls that are not built in, and of the built-in ones for the kinds of
 * descriptor that those make, such as a terminal. The caller frees them.
 */
char **described_calls(const struct catalog *catalog);
