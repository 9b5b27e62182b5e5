#include "gate/load/session.h"

#include "base/signals.h"
#include "gate/load/idle.h"
#include "gate/load/part.h"
#include "gate/load/rounds.h"
#include "gate/load/sockets.h"
#include "gate/rules/samples.h"
#include "trace/proc.h"
#include "trace/strace/strace.h"

/* With no timeout: how long what a command leaves behind is waited for, and when that is said. */
#define LEFTOVER_PATIENCE_US (60 * G_TIME_SPAN_SECOND)
#define LEFTOVER_NOTICE_US (2 * G_TIME_SPAN_SECOND)
#define SHUTDOWN_PATIENCE_US (3 * G_TIME_SPAN_SECOND)

/* Shows the server what the rules' sink is told. */
struct tap {
	const struct sink *sink;
	struct server *server;
	struct samples *samples;
};

static void clear_round(void *round)
{
	counts_free(((struct round *)round)->counts);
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

static void notice(void *data, const struct event *event)
{
	struct tap *tap = data;

	samples_add(tap->samples, event);
	server_notice(tap->server, event);
	tap->sink->notice(tap->sink->data, event);
}

static void ended(void *data, const struct process *process, int status)
{
	struct tap *tap = data;

	server_notice_end(tap->server, process, status);
	if (tap->sink->ended)
		tap->sink->ended(tap->sink->data, process, status);
}

static bool refuses(void *data, const char *call, const struct event *event)
{
	const struct sink *sink = ((struct tap *)data)->sink;

	return sink->refuses(sink->data, call, event);
}

/* Whether the load is the user's own, so that it remains to be seen who takes it. */
static bool expects_arrival(const struct policy *policy, const struct session *session)
{
	return !session->loaded && !policy->load.no_sockets &&
	       (session->commanded || policy->served > 0);
}

static struct sink tap_sink(const struct policy *policy, const struct subject *subject,
			    const struct session *session, struct tap *tap)
{
	struct sink tapped = *tap->sink;

	tapped.notice = notice;
	tapped.ended = ended;
	tapped.refuses = tapped.refuses ? refuses : NULL;
	tapped.data = tap;
	if (session->loaded)
		sink_want_actions(&tapped, 1U << ACTION_ACCEPT);
	if (expects_arrival(policy, session))
		part_want(&tapped, subject->logs);
	for (unsigned slot = 0; subject->recording && slot < SLOT_COUNT; slot++)
		tapped.wants[slot] |= WANT_COUNT;
	return tapped;
}

static void wait_for_command(struct watch *watch)
{
	int64_t ended_at = 0;
	bool said = false;

	while (watch_pause(watch)) {
		int64_t now = g_get_monotonic_time();

		if (!ended_at && live_command_ended(watch->live))
			ended_at = now;
		if (ended_at && !watch->policy->timeout)
			watch->deadline = ended_at + LEFTOVER_PATIENCE_US;
		if (ended_at && !said && now - ended_at > LEFTOVER_NOTICE_US) {
			watch->subject->say(
				"the command has ended; waiting for what it left running");
			said = true;
		}
	}
}

static void stop_server(struct watch *watch)
{
	for (int tries = 0; tries < 2 && !live_wait(watch->live, 0); tries++) {
		live_signal(watch->live, SIGTERM);
		live_wait(watch->live, SHUTDOWN_PATIENCE_US);
	}
}

/* The user makes the load, and says when it is over. */
static void wait_while_attached(struct watch *watch)
{
	struct round round = watch_open_round(watch);
	uint64_t incoming = sockets_count_incoming();

	watch->subject->say("attached to process %u; watching until %s", watch->subject->attach,
			    watch->policy->timeout ? "the timeout" : "it ends, or Ctrl-C");
	while (watch_pause(watch))
		continue;
	watch->stopped = NULL;
	watch_close_round(watch, &round);
	watch_state_round(watch->policy, &round);
	g_array_append_val(watch->session->rounds, round);
	server_listens(watch->server, watch->live);
	watch->session->took_no_part =
		watch->expects_arrival &&
		!part_is_in_round(watch, &round, round.counts, sockets_count_incoming() - incoming);
}

static void run_load(struct watch *watch)
{
	struct session *session = watch->session;

	rounds_run(watch);

	bool listens = server_listens(watch->server, watch->live);
	bool reached = session->tally.taken || server_arrival(watch->server) == ARRIVAL_REQUEST;
	watch->expects_arrival = false;
	if (watch->subject->recording && rounds_went_well(watch)) {
		idle_watch(watch);
		listens = server_listens(watch->server, watch->live);
	}
	/* Beside --attach, a command may only be setting off a job that is meant to end. */
	bool serves = session->loaded || watch->listened || watch->policy->served > 0;
	session->server_ended =
		reached && serves && (live_wait(watch->live, 0) || (watch->listened && !listens));
}

static void conduct(struct watch *watch)
{
	const struct subject *subject = watch->subject;
	struct session *session = watch->session;
	bool has_load = session->loaded || session->commanded;

	if (has_load) {
		run_load(watch);
	} else if (subject->attach) {
		wait_while_attached(watch);
	} else {
		wait_for_command(watch);
	}
	/* A command that brings its own load may well kill its server when it has done. */
	if (has_load || watch->policy->served > 0)
		server_list_crashes(watch->server, has_load || subject->attach, session->crashes);
	session->has_status =
		subject->attach ? session->commanded : live_command_ended(watch->live);
	if (has_load && !subject->attach && !watch->stopped)
		stop_server(watch);
}

static void look_before_attach(struct watch *watch)
{
	g_autoptr(GArray) family = proc_family(watch->subject->attach);

	/* A ring that was set up before the attach can take work with no call at all. */
	for (unsigned i = 0; i < family->len; i++)
		watch->session->had_io_uring |= proc_has_io_uring(g_array_index(family, int, i),
								  &watch->session->had_polled_ring);
	if (watch->subject->recording)
		idle_note_sleepers(watch, family);
}

static void note_stop(const struct watch *watch)
{
	struct session *session = watch->session;
	bool has_load = watch->subject->attach || session->loaded || session->commanded;

	if (session->has_status && !has_load)
		trace_add_gap(
			session->trace, SIGHT_ALL & ~SIGHT_EXIT,
			"%s while processes that the command left were still running; they were "
			"killed. Wait longer with --timeout",
			watch->stopped);
	else
		trace_add_gap(session->trace, SIGHT_ALL, "%s before the %s was over",
			      watch->stopped, has_load ? "load" : "command");
}

static void run_live(struct watch *watch, const struct sink *sink)
{
	const struct subject *subject = watch->subject;
	const struct live_request request = { subject->tracer,
					      subject->attach ? NULL : subject->command,
					      subject->attach, subject->divert };
	int64_t timeout = watch->policy->timeout * G_TIME_SPAN_SECOND;
	struct session *session = watch->session;
	g_autoptr(GError) cause = NULL;

	watch->signals = signals_hold();
	watch->deadline = timeout ? g_get_monotonic_time() + timeout : G_MAXINT64;
	if (subject->attach)
		look_before_attach(watch);
	if ((watch->live = live_start(&request, sink, session->trace, &cause)))
		conduct(watch);
	live_stop(watch->live);
	g_clear_pointer(&watch->sleepers, g_array_unref);
	if (!session->has_status)
		session->trace->exit_status = EXIT_UNKNOWN;
	else if (subject->attach)
		session->trace->exit_status = session->load_status;
	if (cause)
		trace_add_gap(session->trace, SIGHT_ALL, "%s", cause->message);
	else if (watch->stopped)
		note_stop(watch);
}

static bool saw_any_call(const struct trace *trace)
{
	g_autoptr(GPtrArray) counts = counts_sorted(trace->counts);

	return counts->len > 1 ||
	       (counts->len && !counts_is_kernels_own(((struct count *)counts->pdata[0])->call));
}

/* A log, or a command with no load beside it, is one round from its start to its end. */
static void add_whole_round(const struct watch *watch, int64_t us)
{
	struct session *session = watch->session;
	struct round round = { .counts = counts_since(session->trace->counts, NULL), .us = us };
	enum arrival arrival = server_arrival(watch->server);

	watch_state_round(watch->policy, &round);
	g_array_append_val(session->rounds, round);
	session->took_no_part =
		watch->expects_arrival &&
		!(watch->subject->logs ? part_is_in_log(session->trace, arrival, round.served)
				       : part_is_in_command(session->trace, arrival));
	if (watch->subject->logs && round.served)
		server_list_crashes(watch->server, false, session->crashes);
}

static struct session *session_new(const struct policy *policy, const struct subject *subject)
{
	struct session *session = g_new0(struct session, 1);

	session->trace = trace_new();
	session->samples = samples_new();
	session->rounds = g_array_new(false, false, sizeof(struct round));
	g_array_set_clear_func(session->rounds, clear_round);
	session->crashes = g_array_new(false, false, sizeof(struct crash));
	session->loaded = policy->load.url;
	session->commanded = policy->load.command || (subject->attach && subject->command);
	return session;
}

struct session *session_run(const struct policy *policy, const struct subject *subject,
			    const struct sink *sink, GError **err)
{
	g_autoptr(Session) session = session_new(policy, subject);
	g_autoptr(Server) server = server_new(subject->attach);
	struct watch watch = { .policy = policy,
			       .subject = subject,
			       .session = session,
			       .server = server,
			       .plan = policy->load,
			       .expects_arrival = expects_arrival(policy, session) };
	struct tap tap = { sink, server, session->samples };
	struct sink tapped = tap_sink(policy, subject, session, &tap);
	int64_t start = g_get_monotonic_time();

	if (!subject->logs)
		run_live(&watch, &tapped);
	else if (strace_read(subject->logs, &tapped, session->trace, err))
		session->has_status = session->trace->exit_status != EXIT_UNKNOWN;
	else
		return NULL;
	if (!saw_any_call(session->trace) && !trace_gap(session->trace, SIGHT_CALLS))
		trace_add_gap(session->trace, SIGHT_EVENTS, "no call was captured");
	if (!session->rounds->len)
		add_whole_round(&watch, subject->logs ? 0 : g_get_monotonic_time() - start);
	session->shared_accepts = server_is_shared(server);
	/* What it did for reasons of its own must not be held against a budget. */
	if (session->took_no_part && !subject->logs && !session->had_io_uring)
		g_array_index(session->rounds, struct round, session->rounds->len - 1).served = 0;
	return g_steal_pointer(&session);
}
