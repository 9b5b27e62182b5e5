/*
 * The programs that came from other campaigns. Each stays in the store until it has run and triage
 * is done with it, so a run that ends or is killed leaves the rest to the next.
 */
#pragma once
#include "fuzz/calls/enabled_calls.h"
#include "store/store.h"

struct imports;
struct import;

/* Loads those that earlier runs left. Borrows both. */
struct imports *imports_new(struct store *store, const struct catalog *catalog);
void imports_free(struct imports *imports); /* with every program, held or not; accepts NULL */

void imports_add(struct imports *imports, const char *text);
size_t imports_count(const struct imports *imports); /* that are ready to run */

/* After a detection: those that waited for the late set-up get another turn. */
void imports_retry_postponed(struct imports *imports);

/*
 * One that can run now, or NULL if it found none soon. The caller frees it, and holds @import. One
 * that this run cannot use is left to a run with other calls.
 */
struct prog *imports_next(struct imports *imports, const struct enabled_calls *calls,
			  struct import **import);

/* Once nothing holds a program, it leaves the store's pending list. Both accept NULL. */
struct import *import_hold(struct import *import);
void import_release(struct import *import);
