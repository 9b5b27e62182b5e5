/* Messages that the run sends to the kernel by netlink. */
#pragma once
#include "gate/changes/judgement.h"

/* Whether any of those in the event's data is forbidden. */
bool netlink_judge(const struct judgement *judgement);
