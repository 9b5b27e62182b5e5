/* Gives pointees their addresses in the data area, with room for canaries around output. */
#pragma once
#include "prog/core/tree.h"

/*
 * Places the automatic pointees around the other pointees and the vmas. Returns NULL, or the
 * first call that has a pointee for which there is no room.
 */
const struct call *layout_automatic(struct prog *prog);

/*
 * Finishes a program that was generated or changed: relinks its results, cuts it down if it is
 * over a limit, and packs its pointees from offset 0. One that a seed put among the mappings
 * stays there.
 */
void layout_finish(struct prog *prog);
