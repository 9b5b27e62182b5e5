/* What the --watch options ask for, before any kernel is known. */
#pragma once
#include <glib.h>
#include <stdbool.h>

struct watch_request;
typedef struct watch_request WatchRequest;

/* @options is NULL, or ends with NULL. Checks the syntax, and opens named sets. */
struct watch_request *watch_request_parse(const char *const *options, GError **err);
void watch_request_free(struct watch_request *request); /* accepts NULL */

bool watch_request_has_auto(const struct watch_request *request);
bool watch_request_is_empty(const struct watch_request *request); /* not even `auto` */

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WatchRequest, watch_request_free)
