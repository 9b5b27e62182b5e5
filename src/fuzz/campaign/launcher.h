/* Starts a campaign's guests. One that cannot start is tried again, while the others go on. */
#pragma once
#include "fuzz/steer/steering.h"
#include "vm/guest.h"

/* The run's lock guards it. */
struct launcher {
	struct run *run;
	unsigned guests;
	struct machine *machine; /* of new guests; its owner may replace it */
	const struct steering *steering;

	/* Called with the lock, once the first guest is up. A failure counts as that guest's. */
	bool (*on_first_guest)(void *data, GError **err);
	void *data;

	/* These start as zeros. */
	bool has_begun;
	unsigned stalled;  /* threads that cannot start a guest */
	double stalled_at; /* when the last of them first failed */
};

/* What a guest was started with. */
struct launch {
	struct machine *machine;
	const GPtrArray *watches;
};

/* Call it unlocked. NULL once the fuzzing is over. Fails the run if no guest can start. */
struct guest *launcher_start(struct launcher *launcher, struct launch *launch);

/* Whether a new guest would have other modules or watches. */
bool launcher_is_outdated(const struct launcher *launcher, const struct launch *launch);
