/* Which of a kernel's code belongs to a driver that is built into it. */
#pragma once
#include "kernel/kernel.h"

/*
 * Its source files, if the kernel has DWARF, or else the functions in its object files, in the
 * forms that --focus takes. The caller frees them. Every failure is a FAILURE_INPUT.
 */
char **built_in_find_code(const struct kernel *kernel, const char *name, GError **err);
