#include "gate/load/server.h"

#include "gate/load/http.h"
#include "gate/load/sockets.h"
#include "trace/process/proc.h"

#include <signal.h>
#include <sys/wait.h>

#define MOST_CRASHES 10
#define MOST_FLOWS 4096
#define LOCK(server)                                                                               \
	G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&(server)->lock)

struct server {
	GMutex lock;
	int root;
	GHashTable *accepted; /* how many connections, by client */
	GHashTable *members;  /* the processes that were there as the load began, or accepted */
	GHashTable *flows;    /* on which data came: our port, and above it the peer's */
	GHashTable *ports;    /* on which anything was seen to listen */
	GArray *crashes;
	enum arrival arrival;
	unsigned deliveries, early_deliveries; /* during the load, and before it */
	int acceptor;
	bool shared;
};

struct server *server_new(int root)
{
	struct server *server = g_new(struct server, 1);

	*server = (struct server){ .root = root,
				   .accepted = g_hash_table_new(NULL, NULL),
				   .members = g_hash_table_new(NULL, NULL),
				   .flows = g_hash_table_new(NULL, NULL),
				   .ports = g_hash_table_new(NULL, NULL),
				   .crashes = g_array_new(false, false, sizeof(struct crash)) };
	g_mutex_init(&server->lock);
	return server;
}

void server_free(struct server *server)
{
	g_hash_table_unref(server->accepted);
	g_hash_table_unref(server->members);
	g_hash_table_unref(server->flows);
	g_hash_table_unref(server->ports);
	g_array_unref(server->crashes);
	g_mutex_clear(&server->lock);
	g_free(server);
}

static const char *const receives[] = { "read",    "readv",    "recv", "recvfrom",
					"recvmsg", "recvmmsg", NULL };

void server_want_arrivals(struct sink *sink, unsigned want)
{
	sink_want(sink, "accept", want);
	sink_want(sink, "accept4", want);
	for (const char *const *call = receives; *call; call++)
		sink_want(sink, *call, want);
}

static unsigned count_accepted(const struct server *server, uint32_t client)
{
	return GPOINTER_TO_UINT(g_hash_table_lookup(server->accepted, GUINT_TO_POINTER(client)));
}

static void set_accepted(struct server *server, uint32_t client, unsigned count)
{
	g_hash_table_insert(server->accepted, GUINT_TO_POINTER(client), GUINT_TO_POINTER(count));
}

static enum arrival note_accept(struct server *server, const struct event *event)
{
	uint32_t client = http_client_id(&event->descriptor.peer);

	set_accepted(server, client, count_accepted(server, client) + 1);
	g_hash_table_add(server->members, GINT_TO_POINTER(event->process.pid));
	server->shared |= server->acceptor && server->acceptor != event->process.pid;
	server->acceptor = event->process.pid;
	return ARRIVAL_REQUEST;
}

static enum arrival note_receive(struct server *server, const struct event *event)
{
	const struct descriptor *from = &event->descriptor;
	unsigned ours = address_port(&from->local), theirs = address_port(&from->peer);
	const char *path = event->places[0].base;

	if (from->kind == DESCRIPTOR_PIPE)
		return !event->arguments[0] || (path && *path) ? ARRIVAL_REQUEST : ARRIVAL_PIPE;
	if (from->kind != DESCRIPTOR_SOCKET)
		return from->kind == DESCRIPTOR_UNKNOWN ? ARRIVAL_UNTOLD : ARRIVAL_NONE;
	/* A log may say no more than that it is a socket. */
	if (!from->family || !event->arguments[0] || (ours && !theirs))
		return ARRIVAL_REQUEST;
	/* The end that was accepted has the listener's name. */
	if (from->family == AF_UNIX && from->local.size > sizeof(sa_family_t))
		return ARRIVAL_REQUEST;
	/* A pair of sockets has no names, and may serve only to wake a thread. */
	server->deliveries +=
		theirs || (from->family == AF_UNIX && from->peer.size > sizeof(sa_family_t));
	if (ours && g_hash_table_size(server->flows) < MOST_FLOWS)
		g_hash_table_add(server->flows, GUINT_TO_POINTER(ours | theirs << 16));
	return ARRIVAL_NONE;
}

void server_notice(struct server *server, const struct event *event)
{
	bool accepts = event->shape->action == ACTION_ACCEPT;

	if (event->error || event->result <= 0 ||
	    (!accepts && !g_strv_contains(receives, event->call)))
		return;

	LOCK(server);
	enum arrival arrival = accepts ? note_accept(server, event) : note_receive(server, event);
	server->arrival = MAX(server->arrival, arrival);
}

static bool is_among(int signal, const int *signals)
{
	while (*signals && *signals != signal)
		signals++;
	return *signals;
}

static bool is_fault(int status)
{
	static const int faults[] = { SIGSEGV, SIGBUS, SIGILL,  SIGFPE,  SIGABRT,
				      SIGTRAP, SIGSYS, SIGXCPU, SIGXFSZ, 0 };

	return WIFSIGNALED(status) && is_among(WTERMSIG(status), faults);
}

/* These are how a worker is retired. A runtime may catch one, and exit as a shell would. */
static bool is_orderly(int status)
{
	static const int requests[] = { SIGTERM, SIGINT, SIGQUIT, SIGHUP, 0 };

	return !status || is_among(trace_exit_status(status) - 128, requests);
}

void server_notice_end(struct server *server, const struct process *process, int wait_status)
{
	LOCK(server);
	bool served = g_hash_table_remove(server->members, GINT_TO_POINTER(process->pid));

	if (server->crashes->len < MOST_CRASHES &&
	    (is_fault(wait_status) || (served && !is_orderly(wait_status))))
		g_array_append_vals(server->crashes, &(struct crash){ *process, wait_status }, 1);
}

/* A tracer may know of an attached process only from its first call. */
GArray *server_processes(const struct server *server, struct live *live)
{
	GArray *pids = live_processes(live);

	if (server->root) {
		g_autoptr(GArray) family = proc_family(server->root);

		g_array_append_vals(pids, family->data, family->len);
	}
	return pids;
}

/* The tracer's thread never touches the ports. */
bool server_listens(struct server *server, struct live *live)
{
	g_autoptr(GArray) pids = server_processes(server, live);

	return sockets_find_listeners(pids, server->ports);
}

bool server_begin(struct server *server, struct live *live)
{
	g_autoptr(GArray) pids = server_processes(server, live);
	bool listens = sockets_find_listeners(pids, server->ports);
	LOCK(server);

	for (unsigned i = 0; i < pids->len; i++)
		g_hash_table_add(server->members, GINT_TO_POINTER(g_array_index(pids, int, i)));
	g_hash_table_remove_all(server->flows);
	server->arrival = ARRIVAL_UNTOLD;
	server->early_deliveries = server->deliveries;
	server->deliveries = 0;
	/* As it starts, a server may try what the processor can do, in a child that faults. */
	if (!server->root)
		g_array_set_size(server->crashes, 0);
	return listens;
}

bool server_claim(struct server *server, uint32_t client)
{
	LOCK(server);
	unsigned count = count_accepted(server, client);

	if (count)
		set_accepted(server, client, count - 1);
	return count;
}

bool server_is_shared(struct server *server)
{
	LOCK(server);

	return server->shared;
}

/* If neither port is known to listen, the client's is the higher, which the kernel chose. */
static gboolean is_served(void *flow, G_GNUC_UNUSED void *value, void *ports)
{
	unsigned ours = GPOINTER_TO_UINT(flow) & UINT16_MAX, theirs = GPOINTER_TO_UINT(flow) >> 16;

	return g_hash_table_contains(ports, GUINT_TO_POINTER(ours)) ||
	       (ours < theirs && !g_hash_table_contains(ports, GUINT_TO_POINTER(theirs)));
}

enum arrival server_arrival(struct server *server)
{
	LOCK(server);

	return g_hash_table_find(server->flows, is_served, server->ports) ? ARRIVAL_REQUEST
									  : server->arrival;
}

unsigned server_count_deliveries(struct server *server)
{
	LOCK(server);

	return server->early_deliveries ? 0 : server->deliveries;
}

void server_list_crashes(struct server *server, bool unprovoked, GArray *crashes)
{
	LOCK(server);

	for (unsigned i = 0; i < server->crashes->len; i++) {
		const struct crash *crash = &g_array_index(server->crashes, struct crash, i);

		if (unprovoked || trace_exit_status(crash->status) != 128 + SIGKILL)
			g_array_append_vals(crashes, crash, 1);
	}
}
