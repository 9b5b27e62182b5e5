/* Reads what the arguments of a held call point to, as its shape says. */
#pragma once
#include "trace/reader/reader.h"

/* The call's own, also if i386 carries it in another. */
void operands_unwrap(const struct held_call *call, uint64_t arguments[EVENT_ARGUMENTS]);

uint32_t operands_flags(int tid, const struct shape *shape, const uint64_t *arguments);

/*
 * These need the arguments and the flags of @event. @message counts those of sendmmsg, from 0. The
 * first fails if there is an address that cannot be read.
 */
bool operands_read_address(const struct held_call *call, struct event *event, unsigned message);
void operands_read_data(const struct held_call *call, struct event *event, unsigned message);

/* Also an exec's folder and words. It needs the address, and that could be read. */
void operands_read_places(const struct held_call *call, struct event *event);
