/* Runs the passes of the compiler in their order. */
#pragma once
#include "catalog/core/compiler.h"

void passes_init(struct compiler *c, enum arch arch, struct arena *output);
void passes_clear(struct compiler *c);

/* Built-in sources must come first. Fails only with an error. */
bool passes_run(struct compiler *c, struct source *sources, size_t count);
