/*
 * What a logged call sent to netlink. Bytes that strace did not decode are taken as they are. A
 * message that it decoded is rebuilt with its type and flags, and is only as long as its header and
 * the start of the payload that the log shows plainly.
 */
#pragma once
#include "trace/strace/parse/syntax.h"

/* The type of a message to a family of generic netlink that the log names, and does not number. */
#define STRACE_NAMED_FAMILY 0xffff

/*
 * Each sets the data of @event, whose descriptor is filled already. There is more data only if a
 * message may be missing.
 */
void strace_read_netlink_buffer(struct event *event, const char *buffer, uint64_t size);
void strace_read_netlink_vector(struct event *event, const char *iovecs);
