/* How many guests the host has room for, within this process's affinity and control groups. */
#pragma once
#include "vm/options/options.h"

/* Either may be 0. */
unsigned capacity_by_processors(const struct guest_options *options);
unsigned capacity_by_memory(const struct guest_options *options);
