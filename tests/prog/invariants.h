/* What must hold for every generated or mutated program. */
#pragma once
#include "prog/core/prog.h"
#include "prog/select/selection.h"

/* Asserts the consts and ranges of descriptions, the order of results, the layout and the wire's
 * limits. */
void invariants_assert(const struct prog *prog, const enum call_use *uses);

/* Each canary is beside an output of its call, and overlaps no pointee, vma or other canary. */
void invariants_assert_canaries(const struct prog *prog);
