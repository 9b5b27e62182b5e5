/* What the writing and the reading halves of the store share. */
#pragma once
#include "store/database.h"
#include "store/focus_tally.h"
#include "store/store.h"

struct store {
	char *folder; /* absolute */
	int lock;
	struct database *db;
	int64_t run;
	double progress_due;       /* in seconds of this run */
	struct focus_tally *tally; /* NULL until a summary needs it */
};

/* The folder of @crash, reached one step at a time so that nothing leads outside; or -1. */
int open_crash(const struct store *store, const struct crash_count *crash);
enum crash_state crash_state_of(const char *folder);

/* A column that may come from someone else, as one printable line. The caller frees it. */
char *printable_in(sqlite3_stmt *row, int column);
