/* The host's end of wire/observation.h. */
#pragma once
#include "vm/transport/job.h"

/* Puts the operation that asks for @observation first in an encoded @program. */
void observation_encode(const struct observation *observation, GByteArray *program);

/* False if @job, which may be NULL, should not have sent this record. */
bool observation_take(struct job *job, const struct wire_observed *record, size_t size);
