#include "fuzz/run.h"

#include "base/failure.h"

void run_give_up(struct campaign *campaign, GError *error)
{
	if (campaign->failure || g_error_matches(error, FAILURE, FAILURE_CANCELLED))
		g_error_free(error);
	else
		campaign->failure = error;
	g_atomic_int_set(campaign->spec.stop, 1);
}
