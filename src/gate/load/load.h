/* Sends HTTP requests, one after another, and tells which got a whole response with success. */
#pragma once
#include "gate/policy/plan.h"
#include "trace/event.h"

struct reply {
	bool served;
	bool connected; /* else nothing listens there */
	bool timed_out;
	bool new_connection;
	uint32_t client; /* see load_client(); 0 if no connection was made */
	char fault[256]; /* why it was not served */
};

struct load;
typedef struct load Load;

/* Borrows @plan. A request is given up when @must_stop says so. */
struct load *load_new(const struct load_plan *plan, bool (*must_stop)(void *data), void *data);

/* Closes what is still open. */
void load_free(struct load *load);

/* Request number @index, from 0. */
struct reply load_request(struct load *load, int64_t index);

/*
 * A number for our end of a connection, which the server knows as its peer: the port, or the name
 * that the kernel gave a UNIX socket. It is 0 for an address that cannot be ours.
 */
uint32_t load_client(const struct address *address);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Load, load_free)
