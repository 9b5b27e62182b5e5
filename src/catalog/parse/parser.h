/* Reads a description into declarations. */
#pragma once
#include "catalog/core/compiler.h"

/* Registers all that @source declares and defines, and fills in what its `meta` lines say. */
bool parser_read(struct compiler *c, struct source *source);
