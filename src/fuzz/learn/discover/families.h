/* Finds the generic netlink families whose commands run the driver's code, and describes them. */
#pragma once
#include "fuzz/learn/trials/programs.h"

void families_discover(struct session *session);
