/*
 * What would hold up the first program is prepared once the search is under way: a machine with the
 * optional modules, and the list of the guest's files.
 */
#pragma once
#include "fuzz/campaign/guest_paths.h"
#include "fuzz/run.h"
#include "prog/select/aliases.h"

struct late_setup {
	struct machine *base;
	const GPtrArray *modules; /* names, ending with NULL; there may be none */
	bool lists_paths;
	const char *const *victims; /* as for guest_paths_list() */
	bool loads_drivers;         /* every module that has ids for a modalias[] */

	/* The results, which are the caller's. Each stays NULL if it was not asked for. */
	struct machine *machine;
	struct paths *paths;
};

/* Tries a few times, and tells the user of each failure. Call it unlocked. */
bool late_setup_prepare(struct late_setup *setup, struct run *run);

/* Adds the ids of the drivers in the modules of @machine. @aliases may be NULL. */
void late_setup_add_aliases(const struct machine *machine, struct aliases *aliases);
