/* Works out the len, bytesize, bitsize and offsetof arguments of a call. */
#pragma once
#include "prog/core/walk.h"

/* What the length at @place should be. */
uint64_t lengths_right(const struct place *place);

/* Makes every length right. */
void lengths_fix(struct call *call);

/* Only those that are marked automatic. */
void lengths_fix_automatic(struct call *call);
