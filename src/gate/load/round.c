#include "gate/load/round.h"

#include "base/autoclose.h"
#include "gate/load/load.h"
#include "gate/load/part.h"
#include "gate/load/sockets.h"
#include "trace/launch.h"
#include "trace/proc.h"

#include <poll.h>
#include <sys/pidfd.h>
#include <sys/wait.h>

#define START_PATIENCE_S 30
#define LOAD_COMMAND_POLL_MS 100
#define MOST_TIMEOUTS 3

struct connection {
	uint32_t client;
	uint64_t answered;
};

static int64_t start_deadline(void)
{
	return g_get_monotonic_time() + START_PATIENCE_S * G_TIME_SPAN_SECOND;
}

static bool may_yet_listen(struct watch *watch, int64_t end)
{
	return !watch->subject->attach && !live_wait(watch->live, 0) &&
	       g_get_monotonic_time() < end && !watch_must_stop(watch);
}

/* A launched server is tried until it listens. What it does before that is no part of the round. */
static struct reply send_first(struct watch *watch, struct load *load, struct round *round)
{
	bool starting = !watch->begun;

	for (int64_t end = start_deadline();; counts_free(round->counts)) {
		if (starting) {
			watch_until_ready(watch);
			watch->begun = false;
		}
		*round = watch_open_round(watch);

		struct reply reply = load_request(load, 0);
		if (reply.connected || !starting || !may_yet_listen(watch, end))
			return reply;
	}
}

static void note_reply(struct watch *watch, const struct reply *reply, GArray *connections)
{
	struct tally *tally = &watch->session->tally;

	if (reply->client && (reply->new_connection || !connections->len))
		g_array_append_vals(connections, &(struct connection){ reply->client, 0 }, 1);
	/* We broke it off ourselves. */
	if (!reply->served && watch->stopped)
		return;
	tally->sent++;
	tally->answered += reply->served;
	tally->taken |= reply->timed_out && watch->listened;
	if (reply->served && connections->len)
		g_array_index(connections, struct connection, connections->len - 1).answered++;
	if (!reply->served && !tally->fault)
		tally->fault = g_strdup(reply->fault);
}

static GArray *send_all(struct watch *watch, struct round *round)
{
	const struct load_plan *plan = &watch->plan;
	g_autoptr(Load) load = load_new(plan, watch_must_stop, watch);
	GArray *connections = g_array_new(false, true, sizeof(struct connection));

	for (int64_t i = 0, timeouts = 0; !i || (i < plan->requests && !watch_must_stop(watch));
	     i++) {
		struct reply reply = i ? load_request(load, i) : send_first(watch, load, round);

		note_reply(watch, &reply, connections);
		timeouts = reply.timed_out ? timeouts + 1 : 0;
		if (timeouts == MOST_TIMEOUTS) {
			watch->session->tally.sent += plan->requests - i - 1;
			break;
		}
	}
	return connections;
}

static struct round run_http(struct watch *watch)
{
	struct tally *tally = &watch->session->tally;
	struct round round;
	g_autoptr(GArray) connections = send_all(watch, &round);

	watch->sending_us = g_get_monotonic_time() - round.us;
	watch_settle(watch, watch->policy->settle);
	watch_close_round(watch, &round);
	for (unsigned i = 0; i < connections->len; i++) {
		const struct connection *connection =
			&g_array_index(connections, struct connection, i);

		if (!server_claim(watch->server, connection->client))
			continue;
		tally->taken = true;
		round.served += connection->answered;
		round.connections += connection->answered > 0;
	}
	tally->served += round.served;
	tally->connections += round.connections;
	return round;
}

/* Its descriptors may be closed to us, but its calls are not. */
static bool listens(struct watch *watch)
{
	g_autoptr(Counts) counts = watch_counts(watch);
	const struct count *count = counts_find(counts, "listen");

	return (count && count->made > count->failed) || server_listens(watch->server, watch->live);
}

static bool wait_for_listener(struct watch *watch)
{
	if (watch->subject->attach || watch->policy->load.no_sockets)
		return true;
	for (int64_t end = start_deadline(); may_yet_listen(watch, end); watch_pause(watch))
		if (listens(watch))
			return true;
	watch->session->load_fault =
		live_wait(watch->live, 0) || watch->stopped
			? g_strdup("the server never listened, so the load command was not run")
			: g_strdup_printf(
				  "the server did not listen within %d seconds, so the load "
				  "command was not run",
				  START_PATIENCE_S);
	return false;
}

static void kill_family(int pid)
{
	g_autoptr(GArray) family = proc_family(pid);

	for (unsigned i = 0; i < family->len; i++)
		kill(g_array_index(family, int, i), SIGKILL);
}

static int wait_for_load_command(struct watch *watch, GError **err)
{
	const struct subject *subject = watch->subject;
	char *shell[] = { "/bin/sh", "-c", watch->policy->load.command, NULL };
	g_autoptr(Launch) child =
		launch_prepare(shell[2] ? shell : subject->command, NULL, subject->divert, err);
	int status = 0;

	if (!child)
		return EXIT_UNKNOWN;

	bool started = launch_release(child, err);
	autoclose int ended = pidfd_open(launch_pid(child), 0);
	while (!waitpid(launch_pid(child), &status, WNOHANG)) {
		if (watch_must_stop(watch))
			kill_family(launch_pid(child));
		watch_keep_sampling(watch);
		poll(&(struct pollfd){ ended, POLLIN, 0 }, 1, LOAD_COMMAND_POLL_MS);
	}
	return started && !watch->stopped ? trace_exit_status(status) : EXIT_UNKNOWN;
}

/*
 * With no count stated, the command beside an attach need not be a load at all. It may mark time,
 * or act through a pipe, a signal or a file.
 */
static bool claims_requests(struct watch *watch, bool traffic)
{
	char *const *command = watch->subject->command;

	if (watch->policy->served > 0 || watch->policy->load.command)
		return true;
	return (traffic || sockets_are_named(command)) && !g_str_equal(command[0], "sleep") &&
	       server_arrival(watch->server) != ARRIVAL_PIPE &&
	       !server_count_deliveries(watch->server);
}

static struct round run_command(struct watch *watch)
{
	struct session *session = watch->session;
	bool ready = watch->begun || wait_for_listener(watch);
	g_autoptr(GError) cause = NULL;

	if (!watch->begun)
		watch_until_ready(watch);

	struct round round = watch_open_round(watch);
	uint64_t traffic = sockets_count_traffic(), incoming = sockets_count_incoming();
	session->load_status = ready ? wait_for_load_command(watch, &cause) : EXIT_UNKNOWN;

	traffic = sockets_count_traffic() - traffic;
	g_autoptr(Counts) at_end = watch_counts(watch), during = counts_since(at_end, round.counts);
	if (cause)
		session->load_fault = g_strdup(cause->message);
	watch_settle(watch, watch->policy->settle);
	watch_close_round(watch, &round);
	if (ready)
		watch_state_round(watch->policy, &round);
	/* It may have opened a port since the load began. */
	server_listens(watch->server, watch->live);
	session->took_no_part |=
		watch->expects_arrival && claims_requests(watch, traffic) &&
		!part_is_in_round(watch, &round, during, sockets_count_incoming() - incoming);
	return round;
}

struct round round_run(struct watch *watch)
{
	return (watch->session->loaded ? run_http : run_command)(watch);
}
