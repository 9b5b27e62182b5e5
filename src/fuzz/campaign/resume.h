/* Tells the store what a run measures on, and the user if that costs the stored coverage. */
#pragma once
#include "fuzz/steer/steering.h"

/* Needs the lock, and a @machine that has settled. @stamp is that of the optional modules. */
void resume_begin_run(struct run *run, const struct machine *machine, const char *stamp,
		      const struct steering *steering);
