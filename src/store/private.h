/* What the writing and the reading halves of the store share. */
#pragma once
#include "store/database.h"
#include "store/files.h"
#include "store/focus_tally.h"

struct store {
	char *folder; /* absolute */
	int lock;
	struct database *db;
	int64_t run;
	bool has_early_crash;      /* it was counted for a run that has yet to begin */
	double progress_due;       /* in seconds of this run */
	struct focus_tally *tally; /* NULL until a summary needs it */
	struct recovery *recovery; /* NULL in a reader */
	char *restored;            /* for store_take_restored() */
};
