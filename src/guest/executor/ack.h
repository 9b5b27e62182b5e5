/*
 * Learns whether the kernel accepted a netlink request. repro.c does none of this, so no later call
 * may notice it, and it must not make the kernel go on with a dump.
 */
#pragma once
#include "guest/executor/call.h"
#include "wire/ack.h"

struct ack_probe {
	const struct wire_want_ack *want; /* NULL if there is nothing to learn */
	uint32_t queued, queue_limit;     /* in bytes, before the call */
	bool consumes;
};

/* Comes before @call. @want may be NULL. */
struct ack_probe ack_begin(const struct wire_want_ack *want, const struct call *call);

/* Comes after it. Returns false if the verdict is not known. */
bool ack_end(const struct ack_probe *probe, const struct call *call, struct wire_ack *ack);
