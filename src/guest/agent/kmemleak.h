/* The kernel's own search for leaks. */
#pragma once
#include <stdbool.h>

/* Returns whether it is built in and on. If so, it searches only when asked from now on. */
bool kmemleak_take_over(void);

/* Takes seconds. Returns a descriptor that lists what no earlier search has found, or -errno. */
int kmemleak_scan(void);
