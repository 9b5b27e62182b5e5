/* Builds the call graph from the direct calls and tail jumps in the machine code. */
#pragma once
#include "focus/code.h"

/* To pass a function on as a callback counts as a call of it. */
struct code_call {
	struct code_function *caller, *callee;
};

/* A new array of struct code_call: those that the modules make. */
GArray *calls_of_modules(struct code *code);

/* Gives each function its points, and its distance in calls from the focus, up to @farthest. */
void calls_measure(struct code *code, unsigned farthest);
