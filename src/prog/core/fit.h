/* The limits that every program keeps to. */
#pragma once
#include "prog/core/tree.h"

#define FIT_MAX_DEPTH 64
#define FIT_MAX_VALUES 65536

#define FIT_TOO_DEEP "values are nested more than " G_STRINGIFY(FIT_MAX_DEPTH) " deep"
#define FIT_TOO_LARGE "the program is too large: the limit is 256 KiB of calls and input data"

/* NULL if @prog fits, or else a message that names the limit. Addresses are not looked at. */
const char *fit_check(const struct prog *prog);
