/*
 * Follows the traced processes as a server: the connections that they accept, the requests that
 * they receive, and their crashes. The tracer's thread may add to it while another thread reads.
 */
#pragma once
#include "trace/live.h"

struct server;
typedef struct server Server;

/* @root is the process that is attached to, or 0. */
struct server *server_new(int root);
void server_free(struct server *server);

/* Adds the calls by which a request can arrive to @sink, with @want. */
void server_want_arrivals(struct sink *sink, unsigned want);

void server_notice(struct server *server, const struct event *event);
void server_notice_end(struct server *server, const struct process *process, int wait_status);

/* The ids of its processes, as ints. The caller unrefs the array. */
GArray *server_processes(const struct server *server, struct live *live);

/* A load begins, so what came before is forgotten. Returns whether the server listens. */
bool server_begin(struct server *server, struct live *live);
bool server_listens(struct server *server, struct live *live);

/* Whether it accepted a connection from @client (see http_client_id()) that is not yet claimed. */
bool server_claim(struct server *server, uint32_t client);

/* Whether several processes accepted connections. */
bool server_is_shared(struct server *server);

/* How it was reached, from the weakest sign to the strongest. */
enum arrival {
	ARRIVAL_UNTOLD, /* no event said what anything was read from */
	ARRIVAL_NONE,
	ARRIVAL_PIPE,
	ARRIVAL_REQUEST, /* a connection, or data on a socket that it serves, a FIFO or its stdin */
};
enum arrival server_arrival(struct server *server);

/*
 * How often it was seen to receive data as a client, as a worker does from its queue. It is 0 if
 * such data came before the load too.
 */
unsigned server_count_deliveries(struct server *server);

/* A process that ended badly. */
struct crash {
	struct process process;
	int status; /* as wait() gives it */
};

/*
 * Appends the first few to @crashes: any process that faulted or aborted, and any that served and
 * then failed. A SIGKILL counts if @unprovoked, which says that nothing had a reason to send one.
 */
void server_list_crashes(struct server *server, bool unprovoked, GArray *crashes);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Server, server_free)
