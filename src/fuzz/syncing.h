/* Trades programs and crashes with the other campaigns of a --sync folder. */
#pragma once
#include "fuzz/run.h"

/* A thread's function, which takes the campaign. */
void *syncing_run(void *campaign);

/* Once the other threads have ended: sends all that is left. */
void syncing_finish(struct campaign *campaign);
