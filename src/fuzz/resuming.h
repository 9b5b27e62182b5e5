/* Tells the store what a run measures on, and the user if that costs the stored coverage. */
#pragma once
#include "fuzz/run.h"

/* Needs the lock, the steering, and a machine that has settled. */
void resuming_begin_run(struct campaign *campaign);
