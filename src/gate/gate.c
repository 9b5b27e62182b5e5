#include "gate/gate.h"

#include "arch/arch.h"
#include "gate/live_run.h"
#include "gate/load/took_part.h"
#include "gate/rules/rules.h"
#include "trace/strace/strace.h"

#include <unistd.h>

/* All that is told of the run's events. */
struct listeners {
	struct rules *rules;
	struct server *server;
	struct samples *samples;
};

static void notice(void *data, const struct event *event)
{
	struct listeners *listeners = data;

	samples_add(listeners->samples, event);
	server_notice(listeners->server, event);
	rules_notice(listeners->rules, event);
}

static void ended(void *listeners, const struct process *process, int status)
{
	server_notice_end(((struct listeners *)listeners)->server, process, status);
}

static bool refuses(void *listeners, const char *call, const struct event *event)
{
	return rules_refuses(((struct listeners *)listeners)->rules, call, event);
}

/* Adds what is needed beyond what the rules ask for. A call with no name is always counted. */
static void want_for_session(const struct tracing *tracing, struct sink *sink)
{
	bool count_all = tracing->subject->recording || !rules_any(tracing->policy);

	if (tracing->session->http_load)
		sink_want_actions(sink, 1U << ACTION_ACCEPT);
	if (tracing->expects_arrival)
		took_part_want(sink, tracing->subject->logs);
	for (unsigned slot = 0; slot < SLOT_COUNT; slot++)
		if (count_all || !abi_name(slot))
			sink->wants[slot] |= WANT_COUNT;
}

static bool saw_any_call(const struct trace *trace)
{
	g_autoptr(GPtrArray) counts = counts_sorted(trace->counts);

	return counts->len > 1 ||
	       (counts->len && !counts_is_kernels_own(((struct count *)counts->pdata[0])->call));
}

/* A log, or a command with no load beside it, is one round from its start to its end. */
static void add_whole_round(const struct tracing *tracing, int64_t us)
{
	struct session *session = tracing->session;
	struct round round = { .counts = counts_since(session->trace->counts, NULL), .us = us };
	enum arrival arrival = server_arrival(tracing->server);

	round_fill_from_policy(tracing->policy, &round);
	g_array_append_val(session->rounds, round);
	session->took_no_part =
		tracing->expects_arrival &&
		!(tracing->subject->logs ? took_part_in_log(session->trace, arrival, round.served)
					 : took_part_in_command(session->trace, arrival));
	if (tracing->subject->logs && round.served)
		server_list_crashes(tracing->server, false, session->crashes);
}

static bool fill_session(struct tracing *tracing, const struct sink *sink, GError **err)
{
	const struct subject *subject = tracing->subject;
	struct session *session = tracing->session;
	int64_t start = g_get_monotonic_time();

	if (!subject->logs)
		live_run(tracing, sink);
	else if (strace_read(subject->logs, sink, session->trace, err))
		session->has_status = session->trace->exit_status != EXIT_UNKNOWN;
	else
		return false;
	if (!saw_any_call(session->trace) && !trace_gap(session->trace, SIGHT_CALLS))
		trace_add_gap(session->trace, SIGHT_EVENTS, "no call was captured");
	if (!session->rounds->len)
		add_whole_round(tracing, subject->logs ? 0 : g_get_monotonic_time() - start);
	session->shared_accepts = server_is_shared(tracing->server);
	/* What it did for reasons of its own must not be held against a budget. */
	if (session->took_no_part && !subject->logs && !session->had_io_uring)
		session_round(session, session->rounds->len - 1)->served = 0;
	return true;
}

struct verdict *gate_run(const struct policy *policy, const struct subject *subject,
			 struct session **result, GError **err)
{
	int owner = subject->logs ? 0 : subject->attach ? (int)subject->attach : getpid();
	g_autoptr(Session) session = session_new(policy, subject);
	g_autoptr(Server) server = server_new(subject->attach);
	struct listeners listeners = { .server = server, .samples = session->samples };
	struct sink sink = { .notice = notice,
			     .refuses = policy->block ? refuses : NULL,
			     .ended = ended,
			     .data = &listeners,
			     .witness = subject->witness };
	g_autoptr(Rules) rules = listeners.rules = rules_new(policy, owner, &sink);
	struct tracing tracing = { .policy = policy,
				   .subject = subject,
				   .session = session,
				   .server = server,
				   .plan = policy->load,
				   .expects_arrival =
					   !session->http_load && !policy->load.no_sockets &&
					   (session->command_load || policy->served > 0) };

	want_for_session(&tracing, &sink);
	if (!fill_session(&tracing, &sink, err))
		return NULL;
	*result = g_steal_pointer(&session);
	return rules_report(rules, *result);
}
