/* Builds the call graph from the direct calls and tail jumps in the machine code. */
#pragma once
#include "focus/code.h"

/* Gives each function its points, and its distance in calls from the focus, up to @farthest. */
void calls_measure(struct code *code, unsigned farthest);
