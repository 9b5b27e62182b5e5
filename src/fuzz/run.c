#include "fuzz/run.h"

#include "base/failure.h"

#define IDLE_US (50 * G_TIME_SPAN_MILLISECOND)

void run_wait(const struct campaign *campaign, double seconds)
{
	double due = run_seconds(campaign) + seconds;

	while (!run_is_over(campaign) && run_seconds(campaign) < due)
		g_usleep(IDLE_US);
}

void run_give_up(struct campaign *campaign, GError *error)
{
	if (campaign->failure || g_error_matches(error, FAILURE, FAILURE_CANCELLED))
		g_error_free(error);
	else
		campaign->failure = error;
	g_atomic_int_set(campaign->spec.stop, 1);
}
