/* Writes a model as a description, and reads it back from one. */
#pragma once
#include "fuzz/learn/model/model.h"

/*
 * The caller frees the text. One that is @for_trials has no call that an oracle judges, and has
 * more calls, named CALL$probe, which take any value.
 */
char *description_print(const struct model *model, bool for_trials);

/* Adds to an empty @model the devices and operations of its description, which is in @catalog. */
void description_read(struct model *model, const struct catalog *catalog);
