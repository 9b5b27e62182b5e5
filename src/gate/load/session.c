#include "gate/load/session.h"

static void clear_round(void *round)
{
	counts_free(((struct round *)round)->counts);
}

struct session *session_new(const struct policy *policy, const struct subject *subject)
{
	struct session *session = g_new0(struct session, 1);

	session->policy = policy;
	session->subject = subject;
	session->trace = trace_new();
	session->samples = samples_new();
	session->rounds = g_array_new(false, false, sizeof(struct round));
	g_array_set_clear_func(session->rounds, clear_round);
	session->crashes = g_array_new(false, false, sizeof(struct crash));
	session->http_load = policy->load.url;
	session->command_load = policy->load.command || (subject->attach && subject->command);
	return session;
}

void session_free(struct session *session)
{
	if (!session)
		return;
	trace_free(session->trace);
	samples_free(session->samples);
	g_array_unref(session->rounds);
	counts_free(session->warm_up.counts);
	counts_free(session->idle.counts);
	g_free(session->tally.fault);
	g_free(session->load_fault);
	g_array_unref(session->crashes);
	g_free(session);
}
