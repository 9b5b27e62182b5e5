/* How much of the modules that the user named was reached. store.h has the writing half. */
#pragma once
#include "store/store.h"

/* Fills in @summary->modules, and @in_modules of each of its crashes. */
void modules_summarise(struct store *store, struct summary *summary);

/* Adds the modules of @from, whose locations must mean the same. */
void modules_copy(struct store *store, struct store *from);
