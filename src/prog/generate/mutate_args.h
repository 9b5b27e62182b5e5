/* Mutates the arguments of a call. Generation does that too, to the calls that it repeats. */
#pragma once
#include "prog/generate/builder.h"

/*
 * Changes one argument, or a few, of the call at @index, which may add makers before it. Returns
 * false if the call has nothing that may change.
 */
bool mutate_args(struct builder *builder, size_t index);
