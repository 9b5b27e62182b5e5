/* Judges signals, limits and tracing that reach processes which the run did not start. */
#pragma once
#include "gate/changes/judgement.h"

/*
 * Whether it is forbidden. A process may yet turn out to be the run's own, so the offences wait in
 * @pending, by process. That table must free its values with offences_free().
 */
bool processes_judge(GHashTable *pending, const struct judgement *judgement);

/* Once the run is over, and all its own processes are known. */
void processes_finish(GHashTable *pending, const struct owned *owned, struct offences *offences);
