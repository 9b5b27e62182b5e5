#include "gate/live_run.h"

#include "base/signals.h"
#include "gate/load/idle.h"
#include "gate/load/rounds.h"
#include "gate/load/sockets.h"
#include "gate/load/took_part.h"
#include "trace/process/proc.h"

/* With no timeout: how long what a command leaves behind is waited for, and when that is said. */
#define LEFTOVER_TIMEOUT_US (60 * G_TIME_SPAN_SECOND)
#define LEFTOVER_NOTICE_US (2 * G_TIME_SPAN_SECOND)
#define SHUTDOWN_TIMEOUT_US (3 * G_TIME_SPAN_SECOND)

static void wait_for_command(struct tracing *tracing)
{
	int64_t ended_at = 0;
	bool said = false;

	while (tracing_pause(tracing)) {
		int64_t now = g_get_monotonic_time();

		if (!ended_at && live_command_ended(tracing->live))
			ended_at = now;
		if (ended_at && !tracing->policy->timeout)
			tracing->deadline = ended_at + LEFTOVER_TIMEOUT_US;
		if (ended_at && !said && now - ended_at > LEFTOVER_NOTICE_US) {
			tracing->subject->say(
				"the command has ended; waiting for what it left running");
			said = true;
		}
	}
}

static void stop_server(struct tracing *tracing)
{
	for (int tries = 0; tries < 2 && !live_wait(tracing->live, 0); tries++) {
		live_signal(tracing->live, SIGTERM);
		live_wait(tracing->live, SHUTDOWN_TIMEOUT_US);
	}
}

/* The user makes the load, and says when it is over. */
static void wait_while_attached(struct tracing *tracing)
{
	struct round round = tracing_open_round(tracing);
	uint64_t incoming = sockets_count_incoming();

	tracing->subject->say("attached to process %u; watching until %s", tracing->subject->attach,
			      tracing->policy->timeout ? "the timeout" : "it ends, or Ctrl-C");
	while (tracing_pause(tracing))
		continue;
	tracing->stopped = NULL;
	tracing_close_round(tracing, &round);
	round_fill_from_policy(tracing->policy, &round);
	g_array_append_val(tracing->session->rounds, round);
	server_listens(tracing->server, tracing->live);
	tracing->session->took_no_part = tracing->expects_arrival &&
					 !took_part_in_round(tracing, &round, round.counts,
							     sockets_count_incoming() - incoming);
}

static void run_load(struct tracing *tracing)
{
	struct session *session = tracing->session;

	(tracing->subject->recording ? rounds_run_for_record : rounds_run_for_gate)(tracing);

	bool listens = server_listens(tracing->server, tracing->live);
	bool reached = session->tally.taken || server_arrival(tracing->server) == ARRIVAL_REQUEST;
	tracing->expects_arrival = false;
	if (tracing->subject->recording && rounds_went_well(tracing)) {
		idle_run(tracing);
		listens = server_listens(tracing->server, tracing->live);
	}
	/* Beside --attach, a command may only be setting off a job that is meant to end. */
	bool serves = session->http_load || tracing->listened || tracing->policy->served > 0;
	session->server_ended = reached && serves &&
				(live_wait(tracing->live, 0) || (tracing->listened && !listens));
}

static void run_to_end(struct tracing *tracing)
{
	const struct subject *subject = tracing->subject;
	struct session *session = tracing->session;
	bool has_load = session->http_load || session->command_load;

	if (has_load) {
		run_load(tracing);
	} else if (subject->attach) {
		wait_while_attached(tracing);
	} else {
		wait_for_command(tracing);
	}
	/* A command that brings its own load may well kill its server when it has done. */
	if (has_load || tracing->policy->served > 0)
		server_list_crashes(tracing->server, has_load || subject->attach, session->crashes);
	session->has_status =
		subject->attach ? session->command_load : live_command_ended(tracing->live);
	if (has_load && !subject->attach && !tracing->stopped)
		stop_server(tracing);
}

static void look_before_attach(struct tracing *tracing)
{
	g_autoptr(GArray) family = proc_family(tracing->subject->attach);

	/* A ring that was set up before the attach can take work with no call at all. */
	for (unsigned i = 0; i < family->len; i++)
		tracing->session->had_io_uring |= proc_has_io_uring(
			g_array_index(family, int, i), &tracing->session->had_polled_ring);
	if (tracing->subject->recording)
		idle_note_sleepers(tracing, family);
}

static void note_stop(const struct tracing *tracing)
{
	struct session *session = tracing->session;
	bool has_load = tracing->subject->attach || session->http_load || session->command_load;

	if (session->has_status && !has_load)
		trace_add_gap(
			session->trace, SIGHT_ALL & ~SIGHT_EXIT,
			"%s while processes that the command left were still running; they were "
			"killed. Wait longer with --timeout",
			tracing->stopped);
	else
		trace_add_gap(session->trace, SIGHT_ALL, "%s before the %s was over",
			      tracing->stopped, has_load ? "load" : "command");
}

void live_run(struct tracing *tracing, const struct sink *sink)
{
	const struct subject *subject = tracing->subject;
	const struct live_request request = { subject->tracer,
					      subject->attach ? NULL : subject->command,
					      subject->attach, subject->divert };
	int64_t timeout = tracing->policy->timeout * G_TIME_SPAN_SECOND;
	struct session *session = tracing->session;
	g_autoptr(GError) cause = NULL;

	tracing->signals = signals_hold();
	tracing->deadline = timeout ? g_get_monotonic_time() + timeout : G_MAXINT64;
	if (subject->attach)
		look_before_attach(tracing);
	if ((tracing->live = live_start(&request, sink, session->trace, &cause)))
		run_to_end(tracing);
	live_stop(tracing->live);
	g_clear_pointer(&tracing->sleepers, g_array_unref);
	if (!session->has_status)
		session->trace->exit_status = EXIT_UNKNOWN;
	else if (subject->attach)
		session->trace->exit_status = session->load_status;
	if (cause)
		trace_add_gap(session->trace, SIGHT_ALL, "%s", cause->message);
	else if (tracing->stopped)
		note_stop(tracing);
}
