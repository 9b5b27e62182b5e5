/* The lists that a report sorts crashes into. */
#pragma once
#include "store/summary.h"

/* In the order in which they are shown. */
enum crash_list {
	CRASHES_OWN,
	CRASHES_OUTSIDE_MODULES,
	CRASHES_ON_BASE,
	CRASH_LIST_COUNT,
};

enum crash_list crash_list_of(const struct crash_count *crash);

/* What its crashes have in common: as a heading, or in a few words. NULL for CRASHES_OWN. */
const char *crash_list_heading(enum crash_list list);
const char *crash_list_label(enum crash_list list);

/* What the base said of a crash that is not on it; or NULL. The caller frees it. */
char *describe_base_trial(const struct crash_count *crash);
