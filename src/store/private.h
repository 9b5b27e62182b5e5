/* What the writing and the reading halves of the store share. */
#pragma once
#include "store/database.h"
#include "store/focus_tally.h"
#include "store/store.h"

#define STORE_DATABASE "campaign.db"
#define STORE_LOCK "lock"
#define STORE_SYNC_MEMORY "sync.json"

struct store {
	char *folder; /* absolute */
	int lock;
	struct database *db;
	int64_t run;
	double progress_due;       /* in seconds of this run */
	struct focus_tally *tally; /* NULL until a summary needs it */
	struct recovery *recovery; /* NULL in a reader */
	char *restored;            /* for store_take_restored() */
};

/* Makes @folder and its lock if need be. Returns the lock, or -1 with errno set. */
int lock_folder(const char *folder);

/* As store_crash_file(), in the open @folder. */
char *read_plain_file(int folder, const char *name, size_t most, bool from_end, uint64_t *size);

/* The folder of @crash, reached one step at a time so that nothing leads outside; or -1. */
int open_crash(const struct store *store, const struct crash_count *crash);

/* A column that may come from someone else, as one printable line. The caller frees it. */
char *printable_in(sqlite3_stmt *row, int column);
