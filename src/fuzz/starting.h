/* Starts a campaign's guests. One that cannot start is tried again, while the others go on. */
#pragma once
#include "fuzz/run.h"
#include "vm/guest.h"

/* What a guest is started with. Once the campaign has others, the guest is outdated. */
struct outfit {
	struct machine *machine;
	const GPtrArray *watches;
};

/*
 * Call it unlocked. The first guest begins the search. NULL once the fuzzing is over, or the run
 * has failed, as it does if no guest can start.
 */
struct guest *starting_next_guest(struct campaign *campaign, struct outfit *outfit);
