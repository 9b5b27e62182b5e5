/* Takes up the programs that earlier runs stored. */
#pragma once
#include "fuzz/corpus/triage.h"

/*
 * Call it after each detection, for the programs that could not run before it. Each goes straight
 * to @corpus, or to @triage if it must be measured: as all must if the run @is_steered, since only
 * a run shows a program's distance. Returns how many are set aside, as this run cannot use them.
 */
size_t stored_programs_load(const struct run *run, const struct enabled_calls *calls,
			    struct corpus *corpus, struct triage *triage, bool is_steered);
