/* The guest's end of wire/observation.h. */
#pragma once
#include "wire/observation.h"

/* Drops the window's pages. Returns @observe. */
const struct wire_observe *observation_begin(const struct wire_observe *observe);

void observation_send(const struct wire_observe *observe, uint32_t job, struct wire_end *results);
