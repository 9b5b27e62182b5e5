/* How much of a module was reached, in words. The caller frees each string. */
#pragma once
#include "store/summary.h"

/* Such as "pen: 3 of 7 functions reached". */
char *describe_module(const struct module_count *module);

/* Such as "called by pen_ioctl", "2 calls below pen_ioctl" or "no reached caller". */
char *describe_caller(const struct module_function *function);

/* The @most largest functions that were not reached, each with its caller; or NULL. */
char *describe_largest_unreached(const struct module_count *module, size_t most);
