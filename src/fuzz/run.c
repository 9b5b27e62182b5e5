#include "fuzz/run.h"

#include "base/failure.h"

void run_say(const struct campaign *campaign, const char *format, ...)
{
	va_list values;

	va_start(values, format);
	g_autofree char *message = g_strdup_vprintf(format, values);
	va_end(values);
	campaign->spec.search.say(message, campaign->spec.search.say_data);
}

void run_give_up(struct campaign *campaign, GError *error)
{
	if (campaign->failure || g_error_matches(error, FAILURE, FAILURE_CANCELLED))
		g_error_free(error);
	else
		campaign->failure = error;
	g_atomic_int_set(campaign->spec.stop, 1);
}
