/* Tells the store which kernel and options a run has, and the user if stored coverage is lost. */
#pragma once
#include "fuzz/steer/steering.h"

/* Needs the lock, and a @machine that has settled. @stamp is that of the optional modules. */
void resume_begin_run(struct run *run, const struct machine *machine, const char *stamp,
		      const struct steering *steering, bool continues);
