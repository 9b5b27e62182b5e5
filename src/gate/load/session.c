#include "gate/load/session.h"

#include "base/signals.h"
#include "gate/load/watch.h"
#include "trace/proc.h"
#include "trace/strace/strace.h"

/* With no timeout: how long what a command leaves behind is waited for, and when that is said. */
#define LEFTOVER_PATIENCE_US (60 * G_TIME_SPAN_SECOND)
#define LEFTOVER_NOTICE_US (2 * G_TIME_SPAN_SECOND)
#define IDLE_POLL_US (100 * G_TIME_SPAN_MILLISECOND)
#define SHUTDOWN_PATIENCE_US (3 * G_TIME_SPAN_SECOND)

/* Takes the accepts out of the stream of events. */
struct tap {
	struct watch watch;
	const struct sink *sink;
	int acceptor;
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
	g_array_unref(session->rounds);
	g_free(session->load_fault);
	g_free(session);
}

static void notice(void *data, const struct event *event)
{
	struct tap *tap = data;

	if (event->shape->action != ACTION_ACCEPT) {
		tap->sink->notice(tap->sink->data, event);
	} else if (!event->error) {
		g_atomic_int_inc(&tap->watch.accepted[event->peer_port]);
		tap->watch.session->shared_accepts |=
			tap->acceptor && tap->acceptor != event->process.pid;
		tap->acceptor = event->process.pid;
	}
}

static bool refuses(void *data, const char *call, const struct event *event)
{
	const struct sink *sink = ((struct tap *)data)->sink;

	return sink->refuses(sink->data, call,
			     event && event->shape->action != ACTION_ACCEPT ? event : NULL);
}

static void wait_for_command(struct watch *watch)
{
	int64_t ended_at = 0;
	bool said = false;

	while (!live_wait(watch->live, IDLE_POLL_US) && !watch_must_stop(watch)) {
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
	g_autoptr(Counts) before = live_counts(watch->live);

	watch->subject->say("attached to process %u; watching until %s", watch->subject->attach,
			    watch->policy->timeout ? "the timeout" : "it ends, or Ctrl-C");
	while (!live_wait(watch->live, IDLE_POLL_US) && !watch_must_stop(watch))
		continue;
	watch->stopped = NULL;

	g_autoptr(Counts) after = live_counts(watch->live);
	watch_add_stated_round(watch->session, watch->policy, after, before);
}

static void conduct(struct watch *watch)
{
	const struct subject *subject = watch->subject;
	struct session *session = watch->session;
	bool has_load = session->loaded || (subject->attach && subject->command);

	for (unsigned i = 0; has_load && i < subject->rounds && !watch->stopped; i++)
		(session->loaded ? watch_http_load : watch_load_command)(watch);
	if (!has_load)
		(subject->attach ? wait_while_attached : wait_for_command)(watch);
	session->has_status =
		subject->attach ? subject->command != NULL : live_command_ended(watch->live);
	if (session->loaded && !subject->attach && !watch->stopped)
		stop_server(watch);
}

/* A ring that was set up before the attach can take work with no call at all. */
static bool holds_io_uring(int pid)
{
	g_autoptr(GArray) family = proc_family(pid);

	for (unsigned i = 0; i < family->len; i++)
		if (proc_has_io_uring(g_array_index(family, int, i)))
			return true;
	return false;
}

static void run_live(const struct policy *policy, const struct subject *subject,
		     const struct sink *sink, struct session *session)
{
	const struct live_request request = { subject->tracer,
					      subject->attach ? NULL : subject->command,
					      subject->attach, subject->divert };
	g_autofree struct tap *tap = g_new0(struct tap, 1);
	struct watch *watch = &tap->watch;
	g_autoptr(GError) cause = NULL;
	struct sink tapped = *sink;

	tap->sink = sink;
	sink_want_actions(&tapped, session->loaded << ACTION_ACCEPT);
	tapped.notice = notice;
	tapped.refuses = sink->refuses ? refuses : NULL;
	tapped.data = tap;
	watch->policy = policy;
	watch->subject = subject;
	watch->session = session;
	watch->signals = signals_hold();
	watch->deadline = policy->timeout ? g_get_monotonic_time() +
						    (int64_t)(policy->timeout * G_TIME_SPAN_SECOND)
					  : G_MAXINT64;
	session->had_io_uring = subject->attach && holds_io_uring(subject->attach);
	if ((watch->live = live_start(&request, &tapped, session->trace, &cause)))
		conduct(watch);
	live_stop(watch->live);
	if (!session->has_status)
		session->trace->exit_status = EXIT_UNKNOWN;
	if (cause)
		trace_add_gap(session->trace, SIGHT_ALL, "%s", cause->message);
	else if (watch->stopped && session->has_status && !subject->attach && !session->loaded)
		trace_add_gap(
			session->trace, SIGHT_ALL & ~SIGHT_EXIT,
			"%s while processes that the command left were still running; they were "
			"killed. Wait longer with --timeout",
			watch->stopped);
	else if (watch->stopped)
		trace_add_gap(session->trace, SIGHT_ALL, "%s before the %s was over",
			      watch->stopped,
			      subject->attach || session->loaded ? "load" : "command");
}

static bool saw_any_call(const struct trace *trace)
{
	g_autoptr(GPtrArray) counts = counts_sorted(trace->counts);

	return counts->len > 1 ||
	       (counts->len && !counts_is_kernels_own(((struct count *)counts->pdata[0])->call));
}

struct session *session_run(const struct policy *policy, const struct subject *subject,
			    const struct sink *sink, GError **err)
{
	g_autoptr(Session) session = g_new0(struct session, 1);

	session->trace = trace_new();
	session->rounds = g_array_new(false, false, sizeof(struct round));
	g_array_set_clear_func(session->rounds, clear_round);
	session->loaded = policy->load.url;
	if (!subject->logs)
		run_live(policy, subject, sink, session);
	else if (strace_read(subject->logs, sink, session->trace, err))
		session->has_status = session->trace->exit_status != EXIT_UNKNOWN;
	else
		return NULL;
	if (!saw_any_call(session->trace) && !trace_gap(session->trace, SIGHT_CALLS))
		trace_add_gap(session->trace, SIGHT_EVENTS, "no call was captured");
	if (!session->rounds->len)
		watch_add_stated_round(session, policy, session->trace->counts, NULL);
	return g_steal_pointer(&session);
}
