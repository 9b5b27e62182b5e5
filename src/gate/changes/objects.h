/* Judges calls on System V objects, message queues and keys, which outlive their maker. */
#pragma once
#include "gate/changes/judgement.h"

struct objects;

/* With @live, it notes those that are there now. */
struct objects *objects_new(bool live);
void objects_free(struct objects *objects);

/* Whether it is forbidden. */
bool objects_judge(struct objects *objects, const struct judgement *judgement);

/* Adds those that the run has left behind. */
void objects_finish(struct objects *objects, const struct owned *owned, struct offences *offences);
