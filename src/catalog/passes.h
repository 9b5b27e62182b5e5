/* Runs the passes of the compiler in their order. */
#pragma once
#include "catalog/compile/compiler.h"

/* Built-in sources must come first. Fails only with an error. */
bool passes_run(struct compiler *c, struct source *sources, size_t count);
