/* Numbers with a unit, as users type them. */
#pragma once
#include <glib.h>
#include <stdbool.h>

struct unit {
	const char *suffix;
	double factor;
};

/* A decimal number and one of @units, which end with a NULL suffix, multiplied out; or 0. */
double quantity_read(const char *text, const struct unit *units);

/* 90, 90s, 10m or 2h. Fails with FAILURE_INPUT. */
bool quantity_read_duration(const char *text, double *seconds, GError **err);
