/* What a rule can ask a tracer to report of each call. eBPF programs include this too. */
#pragma once

enum want {
	WANT_COUNT = 1 << 0, /* without it, a tracer may leave the count out, if that is cheaper */
	/*
	 * An event whenever it can matter: shape_applies() holds, and for an ACTION_WRITE,
	 * sink_follows() too. An accept that fails is none.
	 */
	WANT_EVENT = 1 << 1,
	WANT_EVERY = 1 << 2,  /* an event each time */
	WANT_SAMPLE = 1 << 3, /* an event the first few times, and again after live_resample() */
	WANT_STACK = 1 << 4,  /* with each sample */
};

#define MOST_SAMPLES 64 /* of one call */
