/*
 * What would hold up the first program is left until the search is under way: the spare modules,
 * and the list of the guest's files. Call these unlocked.
 */
#pragma once
#include "fuzz/run.h"

/* The paths of a guest of @machine: all, or those under the run's victims. */
struct paths *widening_list_paths(const struct campaign *campaign, struct machine *machine,
				  GError **err);

/* A thread that prepares both, and then gives them to the search. */
void *widening_run(void *campaign);
