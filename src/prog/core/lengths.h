/* Works out the len, bytesize, bitsize and offsetof arguments of a call. */
#pragma once
#include "prog/core/walk.h"

/* What the length at @place should be. */
uint64_t lengths_expected(const struct place *place);

/* Sets every length to what it should be. */
void lengths_fix(struct call *call);

/* Only those that are marked automatic. */
void lengths_fix_automatic(struct call *call);
