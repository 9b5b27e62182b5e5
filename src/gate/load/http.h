/* Sends HTTP requests, one after another, and tells which got a whole response with success. */
#pragma once
#include "gate/policy/plan.h"
#include "trace/event.h"

struct reply {
	bool served;
	bool connected; /* else nothing listens there */
	bool timed_out;
	bool new_connection;
	uint32_t client; /* see http_client_id(); 0 if no connection was made */
	char fault[256]; /* why it was not served */
};

struct http;
typedef struct http Http;

/* Borrows @plan. A request is given up when @must_stop says so. */
struct http *http_new(const struct load_plan *plan, bool (*must_stop)(void *data), void *data);

/* Closes the connections that are still open. */
void http_free(struct http *http);

/* Request number @index, from 0. */
struct reply http_request(struct http *http, int64_t index);

/*
 * A number for our end of a connection, which the server knows as its peer: the port, or the name
 * that the kernel gave a UNIX socket. It is 0 for an address that cannot be ours.
 */
uint32_t http_client_id(const struct address *address);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Http, http_free)
