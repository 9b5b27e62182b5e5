/* What the writing and the reading halves of the store share. */
#pragma once
#include "store/database.h"
#include "store/store.h"

struct store {
	char *folder; /* absolute */
	int lock;
	struct database *db;
	int64_t run;
	double progress_due; /* in seconds of this run */
};
