/* What the --watch options ask for, before any kernel is known. */
#pragma once
#include <glib.h>
#include <stdbool.h>

/* FUNCTION:EXPR[,EXPR...]. Several may name one function. */
struct watch_wish {
	char *function;
	GPtrArray *expressions; /* of strings that parse; at least one */
	char *set;              /* that it is a line of; or NULL */
};

struct watch_request;
typedef struct watch_request WatchRequest;

/* @options is NULL, or ends with NULL. Checks the syntax, and opens named sets. */
struct watch_request *watch_request_parse(const char *const *options, GError **err);
void watch_request_free(struct watch_request *request); /* accepts NULL */

bool watch_request_has_auto(const struct watch_request *request);
bool watch_request_is_empty(const struct watch_request *request); /* not even `auto` */

/* Of struct watch_wish, in the order given. */
const GPtrArray *watch_request_wishes(const struct watch_request *request);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WatchRequest, watch_request_free)
