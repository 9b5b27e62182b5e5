/* What every generated or mutated program keeps to. */
#pragma once
#include "prog/prog.h"
#include "prog/selection.h"

/* Asserts the promises to descriptions, the order of results, the layout and the wire's limits. */
void promises_assert(const struct prog *prog, const enum call_use *uses);
