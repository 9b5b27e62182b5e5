/* Tells whether what was traced took part in a load that the user made. */
#pragma once
#include "gate/load/session.h"

/* From the log of a run that served @served requests. */
bool part_is_in_log(const struct trace *trace, enum arrival arrival, uint64_t served);

/* From a command that was launched with no load beside it. */
bool part_is_in_command(const struct trace *trace, enum arrival arrival);
