/* The guest's end of a lane's ring of results. */
#pragma once
#include "wire/ring.h"

#include <unistd.h>

#define FULL_RING_POLL_US 500

/* wire_reserve(), waiting for the host to make room. */
static inline void *results_reserve(struct wire_end *results, uint32_t kind, size_t size)
{
	void *record;

	while (!(record = wire_reserve(results, wire_load(&results->ring->read), kind, size)))
		usleep(FULL_RING_POLL_US);
	return record;
}
