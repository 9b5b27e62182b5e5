/* Chooses the drivers that a campaign's played devices are for, and so their modules and ids. */
#pragma once
#include "cli/common/target.h"
#include "prog/select/aliases.h"
#include "prog/select/selection.h"

struct drivers {
	struct aliases *aliases; /* NULL if no call in use takes a modalias[] */
	bool loads_all;          /* the late set-up is to load every driver that has ids */
	GHashTable *of_seeds;    /* names */
};

/* Adds the drivers that @seeds name to @modules, which borrows them. */
void drivers_add_modules(struct drivers *drivers, const GPtrArray *seeds, GPtrArray *modules);

/*
 * Reads the ids of the drivers that @target starts with. Those that --module names are favoured,
 * and get @seeds of their own. If there are none, and a call that takes ids was @asked for, all of
 * the kernel's drivers are to be loaded.
 */
void drivers_plan(struct drivers *drivers, const struct target *target,
		  const struct catalog *catalog, const enum call_use *uses, const bool *asked,
		  GPtrArray *seeds);
void drivers_clear(struct drivers *drivers);
