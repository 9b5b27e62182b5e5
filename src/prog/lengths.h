/* Works out the len, bytesize, bitsize and offsetof arguments of a call. */
#pragma once
#include "prog/tree.h"

/* Makes every length right. */
void lengths_fix(struct call *call);

/* Only those that are marked automatic. */
void lengths_fix_automatic(struct call *call);
