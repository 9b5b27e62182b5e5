/* A conversation in QMP, QEMU's monitor protocol: one JSON object to a line. */
#pragma once
#include "vm/instance.h"

#include <jansson.h>

#define MONITOR_POLL_MS 5

struct talk {
	struct instance *instance;
	int64_t deadline; /* on GLib's monotonic clock */
};

/* False once the deadline has passed, or the instance is told to stop. */
bool talk_may_go_on(const struct talk *talk);

/* Returns the command's result, or NULL. @fd is sent along, unless it is -1. */
json_t *talk_call(struct talk *talk, const char *command, const char *arguments, int fd);

/* The same, for a command that only succeeds or fails. */
bool talk_order(struct talk *talk, const char *command, const char *arguments, int fd);
