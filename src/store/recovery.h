/*
 * Makes a campaign's folder again when it is deleted or moved under a run. The database is still
 * open, and each crash folder's files are kept mapped, so their contents outlive their names.
 */
#pragma once
#include "store/private.h"

/* For a store that has its lock, and a transaction open. */
struct recovery *recovery_new(const struct store *store);
void recovery_free(struct recovery *recovery); /* accepts NULL */

/* Between two transactions, with store_crashes(). It may replace the lock and the database. */
bool recovery_check(struct store *store, const GArray *crashes, GError **err);

/* The crash folder @folder was put away on purpose. */
void recovery_forget(struct recovery *recovery, const char *folder);
