/* Chooses the functions that a patch changes, in a build that has the patch. */
#pragma once
#include "focus/changed_line.h"
#include "focus/code.h"
#include "focus/patch.h"

/* Appends to @lines, of struct changed_line. Their strings last as long as @code and @patch. */
bool changes_choose(struct code *code, const struct patch *patch, unsigned weight, GArray *lines,
		    GError **err);
