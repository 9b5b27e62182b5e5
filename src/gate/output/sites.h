/* A finding's samples, grouped by the place in the program that made the calls. */
#pragma once
#include "gate/output/verdict.h"

#include <jansson.h>

/*
 * Adds lines that say what the calls were on, each after @margin. The commonest @stacks places get
 * their frames; if that is 0, nothing is unwound. It leaves out what is rare, and says how much.
 */
void sites_append(const struct finding *finding, unsigned stacks, const char *margin, GString *out);

/* All of them, as a new array; NULL if there are none. */
json_t *sites_json(const struct finding *finding);
