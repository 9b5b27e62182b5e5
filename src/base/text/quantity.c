#include "base/text/quantity.h"

#include "base/failure.h"

#include <string.h>

double quantity_read(const char *text, const struct unit *units)
{
	const char *suffix = text + strspn(text, G_CSET_DIGITS ".");
	char *end;
	double number = g_ascii_strtod(text, &end);

	for (; end == suffix && units->suffix; units++)
		if (!g_ascii_strcasecmp(suffix, units->suffix))
			return number * units->factor;
	return 0;
}

bool quantity_read_duration(const char *text, double *seconds, GError **err)
{
	static const struct unit units[] = { { "", 1 },     { "s", 1 },     { "m", 60 },
					     { "h", 3600 }, { "d", 86400 }, { NULL, 0 } };

	*seconds = quantity_read(text, units);
	return (*seconds > 0 && *seconds < G_MAXINT) ||
	       fail(err, FAILURE_INPUT, "\"%s\" is not a duration such as 90, 90s, 10m or 2h",
		    text);
}
