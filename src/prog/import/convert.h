/* Carries a program over to a catalog whose descriptions of its calls have changed. */
#pragma once
#include "prog/core/tree.h"

/*
 * @prog with the calls of @catalog. Values keep their offsets, so a struct may have grown, and a
 * number may have become a pointer or a resource. An ioctl or a write is found by its descriptor's
 * kind and its constants, so it may have a new name. Calls that @catalog lacks are left out, and
 * the result is NULL if that leaves none.
 */
struct prog *prog_convert(const struct prog *prog, const struct catalog *catalog);

/* A call of @syscall, in @prog's memory, with the arguments and result ids of @from. */
struct call *call_convert(struct prog *prog, const struct call *from,
			  const struct syscall *syscall);
