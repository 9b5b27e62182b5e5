/* QEMU's monitor, which speaks QMP: one JSON object to a line. */
#pragma once
#include <glib.h>
#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>

struct monitor;

#define MONITOR_POLL_MS 5

/* Takes @socket, whose other end is for QEMU. Every wait ends once *@stop is set. */
struct monitor *monitor_new(int socket, const int *stop);
void monitor_free(struct monitor *monitor); /* accepts NULL */

struct talk {
	struct monitor *monitor;
	int64_t deadline; /* on GLib's monotonic clock */
};

/* False once the deadline has passed, or the monitor is told to stop. */
bool talk_may_go_on(const struct talk *talk);

/* Returns the command's result, or fails with what QEMU said. @fd is sent along, unless it is -1.
 */
json_t *talk_call(const struct talk *talk, const char *command, const char *arguments, int fd,
		  GError **err);

/* The same, for a command that sends no descriptor, and only succeeds or fails. */
bool talk_order(const struct talk *talk, const char *command, const char *arguments, GError **err);

enum shutdown {
	SHUTDOWN_NONE, /* whatever ended QEMU, it was not the guest's own doing */
	SHUTDOWN_RESET,
	SHUTDOWN_POWER_OFF,
};

/* Once QEMU has ended. */
enum shutdown monitor_shutdown(struct monitor *monitor);
