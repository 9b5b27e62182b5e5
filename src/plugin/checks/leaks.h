/*
 * The leak check. When one place in the chosen code has more objects job after job, all of the
 * guest's memory is searched for pointers to them.
 */
#pragma once
#include "plugin/checks/objects.h"

/* With the lock. Returns whether some place has more objects than before the job. */
bool leaks_end_job(void);
