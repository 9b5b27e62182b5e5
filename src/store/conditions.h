/* What the stored coverage was measured under, so that a run that drops it can say why. */
#pragma once
#include "store/database.h"
#include "store/run.h"

/* How @run differs, as clauses with semicolons between. The caller frees it. */
char *conditions_compare(struct database *db, const struct store_run *run);

/* Replaces the stored ones. */
void conditions_record(struct database *db, const struct store_run *run);
void conditions_copy(struct database *db, struct database *from);
