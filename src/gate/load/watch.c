#include "gate/load/watch.h"

#include "base/autoclose.h"
#include "gate/load/load.h"
#include "trace/launch.h"

#include <poll.h>
#include <sys/pidfd.h>
#include <sys/wait.h>

#define WATCH_POLL_US (10 * G_TIME_SPAN_MILLISECOND)

/* A server with a timer is never quiet. */
#define SETTLE_PATIENCE 6
#define QUIET_BEFORE_LOAD_S 0.2
#define START_PATIENCE_US (30 * G_TIME_SPAN_SECOND)
#define LOAD_COMMAND_POLL_MS 100
#define MOST_TIMEOUTS 3

struct connection {
	uint16_t port;
	uint64_t served;
};

bool watch_must_stop(void *data)
{
	struct watch *watch = data;

	if (!watch->stopped && sigtimedwait(&watch->signals, NULL, &(struct timespec){ 0 }) > 0)
		watch->stopped = "a signal stopped the gate";
	if (!watch->stopped && g_get_monotonic_time() >= watch->deadline)
		watch->stopped = "the timeout came";
	return watch->stopped;
}

/* Waits until no call has come for @seconds, or a few times as long. Returns the counts so far. */
static struct counts *settle(struct watch *watch, double seconds)
{
	int64_t quiet = seconds * G_TIME_SPAN_SECOND, start = g_get_monotonic_time(), last = start;

	for (uint64_t total = 0;;) {
		bool over = live_wait(watch->live, WATCH_POLL_US);
		g_autoptr(Counts) counts = live_counts(watch->live);
		int64_t now = g_get_monotonic_time();

		if (counts_total(counts) != total)
			last = now;
		total = counts_total(counts);
		if (over || now - last >= quiet || now - start >= SETTLE_PATIENCE * quiet ||
		    watch_must_stop(watch))
			return g_steal_pointer(&counts);
	}
}

void watch_add_stated_round(struct session *session, const struct policy *policy,
			    const struct counts *now, const struct counts *before)
{
	struct round round = { counts_since(now, before), MAX(policy->served, 0), 0 };
	g_autoptr(GPtrArray) counts = counts_sorted(round.counts);

	for (unsigned i = 0; i < counts->len; i++) {
		const struct count *count = counts->pdata[i];

		if (shape_find(count->call)->action == ACTION_ACCEPT)
			round.connections += count->made - count->failed;
	}
	g_array_append_val(session->rounds, round);
}

static void note_fault(struct session *session, const char *fault)
{
	if (!session->load_fault)
		session->load_fault = g_strdup(fault);
}

/* A launched server is tried until it listens. What it does before that is no part of the round. */
static struct reply send_first(struct watch *watch, struct load *load, struct counts **before)
{
	for (int64_t end = g_get_monotonic_time() + START_PATIENCE_US;; counts_free(*before)) {
		*before = settle(watch, QUIET_BEFORE_LOAD_S);

		struct reply reply = load_request(load, 0);
		if (reply.connected || watch->subject->attach || live_wait(watch->live, 0) ||
		    g_get_monotonic_time() >= end || watch_must_stop(watch))
			return reply;
	}
}

static GArray *send_all(struct watch *watch, struct counts **before)
{
	g_autoptr(Load) load = load_new(&watch->policy->load, watch_must_stop, watch);
	GArray *connections = g_array_new(false, true, sizeof(struct connection));

	for (int64_t i = 0, timeouts = 0;
	     !i || (i < watch->policy->load.requests && timeouts < MOST_TIMEOUTS &&
		    !watch_must_stop(watch));
	     i++) {
		struct reply reply = i ? load_request(load, i) : send_first(watch, load, before);

		watch->session->sent++;
		timeouts = reply.timed_out ? timeouts + 1 : 0;
		if (reply.port && (reply.new_connection || !connections->len))
			g_array_append_vals(connections, &(struct connection){ reply.port, 0 }, 1);
		if (reply.served && connections->len)
			g_array_index(connections, struct connection, connections->len - 1)
				.served++;
		else
			note_fault(watch->session, reply.fault);
	}
	return connections;
}

void watch_http_load(struct watch *watch)
{
	g_autoptr(Counts) before = NULL;
	g_autoptr(GArray) connections = send_all(watch, &before);
	g_autoptr(Counts) after = settle(watch, watch->policy->settle);
	struct round round = { counts_since(after, before), 0, 0 };

	for (unsigned i = 0; i < connections->len; i++) {
		const struct connection *connection =
			&g_array_index(connections, struct connection, i);
		int *accepted = &watch->accepted[connection->port];

		if (g_atomic_int_get(accepted) > 0) {
			g_atomic_int_add(accepted, -1);
			round.served += connection->served;
			round.connections += connection->served > 0;
		} else if (connection->served) {
			note_fault(watch->session,
				   "a process that is not traced took the connection");
		}
	}
	g_array_append_val(watch->session->rounds, round);
}

static int run_load_command(struct watch *watch, GError **err)
{
	g_autoptr(Launch) child =
		launch_prepare(watch->subject->command, NULL, watch->subject->divert, err);
	int status = 0;

	if (!child)
		return EXIT_UNKNOWN;

	bool started = launch_release(child, err);
	autoclose int ended = pidfd_open(launch_pid(child), 0);
	while (!waitpid(launch_pid(child), &status, WNOHANG)) {
		if (watch_must_stop(watch))
			kill(launch_pid(child), SIGKILL);
		poll(&(struct pollfd){ ended, POLLIN, 0 }, 1, LOAD_COMMAND_POLL_MS);
	}
	return started && !watch->stopped ? trace_exit_status(status) : EXIT_UNKNOWN;
}

void watch_load_command(struct watch *watch)
{
	g_autoptr(Counts) before = settle(watch, QUIET_BEFORE_LOAD_S);
	g_autoptr(GError) cause = NULL;
	int status = run_load_command(watch, &cause);
	g_autoptr(Counts) after = settle(watch, watch->policy->settle);

	if (cause)
		note_fault(watch->session, cause->message);
	/* The tracer leaves this alone, for a process that it did not launch. */
	if (watch->session->trace->exit_status <= 0)
		watch->session->trace->exit_status = status;
	watch_add_stated_round(watch->session, watch->policy, after, before);
}
