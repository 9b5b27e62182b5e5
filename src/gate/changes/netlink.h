/* Judges the messages that the run sends to the kernel by netlink. */
#pragma once
#include "gate/changes/judgement.h"

/*
 * Whether any message in the event's data is forbidden. @families keeps the names of generic
 * netlink families by id, so that the kernel is asked for each once; it must free its values.
 */
bool netlink_judge(const struct judgement *judgement, GHashTable *families);
