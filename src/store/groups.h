/* Finds the crashes that are one bug under several titles. */
#pragma once
#include "store/store.h"

/* Sets @same_bug_as of each struct crash_count in @crashes. */
void store_group_crashes(struct store *store, GArray *crashes);
