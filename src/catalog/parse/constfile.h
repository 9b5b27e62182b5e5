/*
 * Reads the constants of our architecture from a .const file:
 *
 *	arches = 386, amd64, arm
 *	NAME = 1, 386:arm:2, amd64:???
 */
#pragma once
#include "catalog/core/compiler.h"

#define CONSTFILE_SUFFIX ".const"

bool constfile_read(struct compiler *c, struct source *source);

/*
 * The path of STEM_ARCH.const, or NULL; the caller frees it. If @arch has none, another's tells
 * which constants it lacks.
 */
char *constfile_find_for_arch(const char *stem, enum arch arch);
