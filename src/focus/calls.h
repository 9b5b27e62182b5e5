/* Follows the direct calls and tail jumps in the machine code. */
#pragma once
#include "focus/code.h"

/* Gives each function its points, and its distance from those that have a weight. */
void calls_measure(struct code *code);
