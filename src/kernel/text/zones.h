/* Which of the kernel's code the plugin counts, leaves out, or takes for an interrupt. */
#pragma once
#include "kernel/text/textmap.h"

/* A new, sorted array of the kernel's own struct wire_zone. */
GArray *zones_of_kernel(const struct textmap *map);
