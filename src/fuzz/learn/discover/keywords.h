/* A setting mostly wants one exact word, which chance is slow to pair with its file. */
#pragma once
#include "fuzz/learn/model/model.h"

/* Adds programs of @catalog, which has the description of @model, that write each word to each. */
void keywords_add_seeds(struct model *model, const struct catalog *catalog, GPtrArray *seeds);
