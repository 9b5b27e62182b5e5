/* Reads what the arguments of a held call point to, as its shape says. */
#pragma once
#include "trace/reader/caller.h"

/* Sets the arguments and the flags of @event, which has its shape. */
void operands_read_arguments(const struct held_call *call, struct event *event);

/*
 * These need the arguments and the flags of @event. @message counts those of sendmmsg, from 0. The
 * first fails if there is an address that cannot be read.
 */
bool operands_read_address(const struct held_call *call, struct event *event, unsigned message);
void operands_read_data(const struct held_call *call, struct event *event, unsigned message);

/* Also an exec's folder and words. It needs the address, and that could be read. */
void operands_read_places(const struct held_call *call, struct event *event);
