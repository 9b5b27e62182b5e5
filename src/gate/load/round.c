#include "gate/load/round.h"

#include "base/autoclose.h"
#include "gate/load/http.h"
#include "gate/load/sockets.h"
#include "gate/load/took_part.h"
#include "trace/process/launch.h"
#include "trace/process/proc.h"

#include <poll.h>
#include <sys/pidfd.h>
#include <sys/wait.h>

#define START_TIMEOUT_S 30
#define LOAD_COMMAND_POLL_MS 100
#define MOST_TIMEOUTS 3

/* Beside an attach, these commands only mark time, whatever traffic there is meanwhile. */
static const char *const waiting_commands[] = { "sleep", NULL };

struct connection {
	uint32_t client;
	uint64_t answered;
};

static int64_t start_deadline(void)
{
	return g_get_monotonic_time() + START_TIMEOUT_S * G_TIME_SPAN_SECOND;
}

static bool may_yet_listen(struct tracing *tracing, int64_t end)
{
	return !tracing->subject->attach && !live_wait(tracing->live, 0) &&
	       g_get_monotonic_time() < end && !tracing_must_stop(tracing);
}

/* A launched server is tried until it listens. What it does before that is no part of the round. */
static struct reply send_first(struct tracing *tracing, struct http *http, struct round *round)
{
	bool starting = !tracing->begun;

	for (int64_t end = start_deadline();; counts_free(round->counts)) {
		if (starting) {
			tracing_until_ready(tracing);
			tracing->begun = false;
		}
		*round = tracing_open_round(tracing);

		struct reply reply = http_request(http, 0);
		if (reply.connected || !starting || !may_yet_listen(tracing, end))
			return reply;
	}
}

static void note_reply(struct tracing *tracing, const struct reply *reply, GArray *connections)
{
	struct tally *tally = &tracing->session->tally;

	if (reply->client && (reply->new_connection || !connections->len))
		g_array_append_vals(connections, &(struct connection){ reply->client, 0 }, 1);
	/* We broke it off ourselves. */
	if (!reply->served && tracing->stopped)
		return;
	tally->sent++;
	tally->answered += reply->served;
	tally->taken |= reply->timed_out && tracing->listened;
	if (reply->served && connections->len)
		g_array_index(connections, struct connection, connections->len - 1).answered++;
	if (!reply->served && !tally->fault)
		tally->fault = g_strdup(reply->fault);
}

static GArray *send_all(struct tracing *tracing, struct round *round)
{
	const struct load_plan *plan = &tracing->plan;
	g_autoptr(Http) http = http_new(plan, tracing_must_stop, tracing);
	GArray *connections = g_array_new(false, true, sizeof(struct connection));

	for (int64_t i = 0, timeouts = 0; !i || (i < plan->requests && !tracing_must_stop(tracing));
	     i++) {
		struct reply reply = i ? http_request(http, i) : send_first(tracing, http, round);

		note_reply(tracing, &reply, connections);
		timeouts = reply.timed_out ? timeouts + 1 : 0;
		if (timeouts == MOST_TIMEOUTS) {
			tracing->session->tally.sent += plan->requests - i - 1;
			break;
		}
	}
	return connections;
}

static struct round run_http(struct tracing *tracing)
{
	struct tally *tally = &tracing->session->tally;
	struct round round;
	g_autoptr(GArray) connections = send_all(tracing, &round);

	tracing->sending_us = g_get_monotonic_time() - round.us;
	tracing_settle(tracing, tracing->policy->settle);
	tracing_close_round(tracing, &round);
	for (unsigned i = 0; i < connections->len; i++) {
		const struct connection *connection =
			&g_array_index(connections, struct connection, i);

		if (!server_claim(tracing->server, connection->client))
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
static bool listens(struct tracing *tracing)
{
	g_autoptr(Counts) counts = tracing_counts(tracing);
	const struct count *count = counts_find(counts, "listen");

	return (count && count->made > count->failed) ||
	       server_listens(tracing->server, tracing->live);
}

static bool wait_for_listener(struct tracing *tracing)
{
	if (tracing->subject->attach || tracing->policy->load.no_sockets)
		return true;
	for (int64_t end = start_deadline(); may_yet_listen(tracing, end); tracing_pause(tracing))
		if (listens(tracing))
			return true;
	tracing->session->load_fault =
		live_wait(tracing->live, 0) || tracing->stopped
			? g_strdup("the server never listened, so the load command was not run")
			: g_strdup_printf(
				  "the server did not listen within %d seconds, so the load "
				  "command was not run",
				  START_TIMEOUT_S);
	return false;
}

static void kill_family(int pid)
{
	g_autoptr(GArray) family = proc_family(pid);

	for (unsigned i = 0; i < family->len; i++)
		kill(g_array_index(family, int, i), SIGKILL);
}

static int wait_for_load_command(struct tracing *tracing, GError **err)
{
	const struct subject *subject = tracing->subject;
	char *shell[] = { "/bin/sh", "-c", tracing->policy->load.command, NULL };
	g_autoptr(Launch) child =
		launch_prepare(shell[2] ? shell : subject->command, NULL, subject->divert, err);
	int status = 0;

	if (!child)
		return EXIT_UNKNOWN;

	bool started = launch_release(child, err);
	autoclose int ended = pidfd_open(launch_pid(child), 0);
	while (!waitpid(launch_pid(child), &status, WNOHANG)) {
		if (tracing_must_stop(tracing))
			kill_family(launch_pid(child));
		tracing_keep_sampling(tracing);
		poll(&(struct pollfd){ ended, POLLIN, 0 }, 1, LOAD_COMMAND_POLL_MS);
	}
	return started && !tracing->stopped ? trace_exit_status(status) : EXIT_UNKNOWN;
}

/*
 * With no count stated, the command beside an attach need not be a load at all. It may mark time,
 * or act through a pipe, a signal or a file.
 */
static bool claims_requests(struct tracing *tracing, bool traffic)
{
	char *const *command = tracing->subject->command;

	if (tracing->policy->served > 0 || tracing->policy->load.command)
		return true;
	return (traffic || sockets_are_named(command)) &&
	       !g_strv_contains(waiting_commands, command[0]) &&
	       server_arrival(tracing->server) != ARRIVAL_PIPE &&
	       !server_count_deliveries(tracing->server);
}

static struct round run_command(struct tracing *tracing)
{
	struct session *session = tracing->session;
	bool ready = tracing->begun || wait_for_listener(tracing);
	g_autoptr(GError) cause = NULL;

	if (!tracing->begun)
		tracing_until_ready(tracing);

	struct round round = tracing_open_round(tracing);
	uint64_t traffic = sockets_count_traffic(), incoming = sockets_count_incoming();
	session->load_status = ready ? wait_for_load_command(tracing, &cause) : EXIT_UNKNOWN;

	traffic = sockets_count_traffic() - traffic;
	g_autoptr(Counts) at_end = tracing_counts(tracing),
			  during = counts_since(at_end, round.counts);
	if (cause)
		session->load_fault = g_strdup(cause->message);
	tracing_settle(tracing, tracing->policy->settle);
	tracing_close_round(tracing, &round);
	if (ready)
		round_fill_from_policy(tracing->policy, &round);
	/* It may have opened a port since the load began. */
	server_listens(tracing->server, tracing->live);
	session->took_no_part |=
		tracing->expects_arrival && claims_requests(tracing, traffic) &&
		!took_part_in_round(tracing, &round, during, sockets_count_incoming() - incoming);
	return round;
}

struct round round_run(struct tracing *tracing)
{
	return (tracing->session->http_load ? run_http : run_command)(tracing);
}
