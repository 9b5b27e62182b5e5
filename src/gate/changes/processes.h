/* Judges signals, limits and tracing that reach processes which the run did not start. */
#pragma once
#include "gate/changes/judgement.h"

struct processes;

struct processes *processes_new(void);
void processes_free(struct processes *processes);

/* Whether it is forbidden. */
bool processes_judge(struct processes *processes, const struct judgement *judgement);

/* Once the run is over, and all its own processes are known. */
void processes_finish(struct processes *processes, const struct owned *owned,
		      struct offences *offences);
