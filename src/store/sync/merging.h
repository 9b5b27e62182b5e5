/* Takes what other campaigns found into this one. */
#pragma once
#include "store/store.h"

/*
 * Moves the crash folder @folder to replaced/, to make room for another. It is kept, since it may
 * be of another bug with the same title. Returns false if it could not be moved.
 */
bool store_shelve_crash(const struct store *store, const char *folder);

/*
 * Copies the crash folder @from, unless the campaign has that crash and @from has no better
 * reproducer. Its count becomes at least @count, so that doing it twice changes nothing.
 */
bool store_adopt_crash(struct store *store, const char *from, const char *title, uint64_t count,
		       GError **err);

/*
 * Adds the programs of @from, with their costs and those yet to run, and its crashes. Coverage
 * comes along if both measured the same thing, or @store has measured nothing; else @with_coverage
 * is false, and the next run measures it.
 */
bool store_merge(struct store *store, struct store *from, bool *with_coverage, GError **err);
