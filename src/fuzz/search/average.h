/* The mean of the latest values. Whatever @value starts as counts as the first of them. */
#pragma once
#include <glib.h>

struct average {
	double value;
	unsigned count;
};

static inline void average_add(struct average *average, double value, unsigned window)
{
	average->count = MIN(average->count + 1, window);
	average->value += (value - average->value) / (average->count + 1);
}
