/* The limits on the size of a program. */
#pragma once
#include "prog/core/tree.h"

#define LIMIT_DEPTH 64
#define LIMIT_VALUES 65536

#define LIMIT_TOO_DEEP "values are nested more than " G_STRINGIFY(LIMIT_DEPTH) " deep"
#define LIMIT_TOO_LARGE "the program is too large: the limit is 256 KiB of calls and input data"

/* NULL if @prog is within them, or else a message that names the limit. Addresses are not looked
 * at. */
const char *limits_check(const struct prog *prog);
