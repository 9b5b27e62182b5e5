/*
 * Tells whether the traced processes received the requests of a load that the user ran. If they did
 * not, the gate traced the wrong process, and must not pass it.
 */
#pragma once
#include "gate/load/tracing.h"

/* Asks @sink for the calls that the answers go by. */
void took_part_want(struct sink *sink, bool from_log);

/*
 * From a live @round. @during holds the calls that were made while the load itself ran, and
 * @incoming is what sockets_count_incoming() grew by in the round.
 */
bool took_part_in_round(struct tracing *tracing, const struct round *round,
			const struct counts *during, uint64_t incoming);

/* From the log of a run that served @served requests. */
bool took_part_in_log(const struct trace *trace, enum arrival arrival, uint64_t served);

/* From a command that was launched with no load beside it. */
bool took_part_in_command(const struct trace *trace, enum arrival arrival);
