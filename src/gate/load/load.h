/* Sends HTTP requests, one after another, and tells which were answered in full and with success.
 */
#pragma once
#include "gate/policy/plan.h"

struct reply {
	bool served;
	bool connected; /* else nothing listens there */
	bool timed_out;
	bool new_connection;
	uint16_t port;   /* ours */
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

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Load, load_free)
