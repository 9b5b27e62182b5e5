/* Chooses functions by name. */
#pragma once
#include "focus/code.h"

/* Those that match @glob or, if all that do were inlined, those that hold the copies. */
bool names_choose(struct code *code, const char *glob, unsigned weight, GError **err);
