/*
 * Reads the constants of our architecture from a .const file:
 *
 *	arches = 386, amd64, arm
 *	NAME = 1, 386:arm:2, amd64:???
 */
#pragma once
#include "catalog/compiler.h"

#define CONSTFILE_SUFFIX ".const"

bool constfile_read(struct compiler *c, struct source *source);
