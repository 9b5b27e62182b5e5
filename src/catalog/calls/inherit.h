/* Files written for syzkaller do not say what a call leaves or needs, so built-in calls tell. */
#pragma once
#include "catalog/core/compiler.h"

/* Gives each call what all built-in variants of it share, and more from one that it replaces. */
void inherit_effects(struct compiler *c);
