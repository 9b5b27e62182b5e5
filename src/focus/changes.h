/* Chooses the functions that a patch changes, in a build that has the patch. */
#pragma once
#include "focus/code.h"
#include "focus/patch.h"

bool changes_choose(struct code *code, const struct patch *patch, unsigned weight, GError **err);
