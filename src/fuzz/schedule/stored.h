/* Loads the programs that earlier runs stored. */
#pragma once
#include "fuzz/corpus/triage.h"

/*
 * Call it after each detection, for the programs that could not run before it. Each goes straight
 * to @corpus, or to @triage if it must be measured. If the run @is_steered all must be, since
 * distances are not stored. Returns how many are set aside, as this run cannot use them.
 */
size_t stored_programs_load(const struct run *run, const struct enabled_calls *calls,
			    struct corpus *corpus, struct triage *triage, bool is_steered);
