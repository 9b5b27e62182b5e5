/* Trades programs and crashes with the other campaigns of a --sync folder. Call these unlocked. */
#pragma once
#include "fuzz/corpus/imports.h"
#include "fuzz/crashes/known_crashes.h"
#include "store/sync/exchange.h"

/* All of it is borrowed. */
struct sync {
	struct run *run;
	struct exchange *exchange;
	struct imports *imports;
	struct known_crashes *known;
	bool reproduces; /* so its own crashes are sent only with their reproducers */
};

/* Before the first round: tells the exchange which programs an earlier run has received. */
void sync_begin(const struct sync *sync);

/* Trades every few seconds, until the run is stopping. */
void sync_run(const struct sync *sync);

/* Once the other threads have ended: sends all that is left. */
void sync_finish(const struct sync *sync);
