#include "vm/qemu/monitor.h"

#include "base/autoclose.h"
#include "base/failure.h"

#include <poll.h>
#include <string.h>
#include <sys/socket.h>

struct monitor {
	int socket;
	const int *stop;
	GString *unread;
	json_int_t last_id; /* tells an answer from the late one to an earlier command */
	enum shutdown shutdown;
};

static bool send_text(const struct monitor *monitor, const char *text, int fd)
{
	_Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof(fd))] = "";
	struct iovec piece = { (char *)text, strlen(text) };
	struct msghdr message = { .msg_iov = &piece, .msg_iovlen = 1 };

	if (fd >= 0) {
		struct cmsghdr *rights = (struct cmsghdr *)control;

		*rights = (struct cmsghdr){ CMSG_LEN(sizeof(fd)), SOL_SOCKET, SCM_RIGHTS };
		memcpy(CMSG_DATA(rights), &fd, sizeof(fd));
		message.msg_control = control;
		message.msg_controllen = sizeof(control);
	}
	return sendmsg(monitor->socket, &message, MSG_NOSIGNAL | MSG_DONTWAIT) ==
	       (ssize_t)piece.iov_len;
}

struct monitor *monitor_new(int socket, const int *stop)
{
	struct monitor *monitor = g_new(struct monitor, 1);

	*monitor = (struct monitor){ socket, stop, .unread = g_string_new(NULL) };
	/* QEMU takes no other command before this one, and sends no event. */
	send_text(monitor, "{\"execute\": \"qmp_capabilities\"}\n", -1);
	return monitor;
}

void monitor_free(struct monitor *monitor)
{
	if (!monitor)
		return;
	close_fd(&monitor->socket);
	g_string_free(monitor->unread, true);
	g_free(monitor);
}

bool talk_may_go_on(const struct talk *talk)
{
	return !g_atomic_int_get(talk->monitor->stop) && g_get_monotonic_time() < talk->deadline;
}

static void note_event(struct monitor *monitor, json_t *message)
{
	const char *event, *reason;

	if (json_unpack(message, "{ss s{ss}}", "event", &event, "data", "reason", &reason) ||
	    !g_str_equal(event, "SHUTDOWN"))
		return;
	if (g_str_equal(reason, "guest-reset"))
		monitor->shutdown = SHUTDOWN_RESET;
	else if (g_str_equal(reason, "guest-shutdown"))
		monitor->shutdown = SHUTDOWN_POWER_OFF;
}

/* The next message, or NULL if none comes in time. */
static json_t *receive(const struct talk *talk)
{
	struct monitor *monitor = talk->monitor;
	struct pollfd ready = { .fd = monitor->socket, .events = POLLIN };
	const char *end;

	while (!(end = memchr(monitor->unread->str, '\n', monitor->unread->len))) {
		char chunk[4096];

		while (poll(&ready, 1, MONITOR_POLL_MS) <= 0)
			if (!talk_may_go_on(talk))
				return NULL;
		ssize_t got = read(ready.fd, chunk, sizeof(chunk));
		if (got <= 0)
			return NULL;
		g_string_append_len(monitor->unread, chunk, got);
	}
	size_t length = end + 1 - monitor->unread->str;
	json_t *message = json_loadb(monitor->unread->str, length, 0, NULL);

	g_string_erase(monitor->unread, 0, length);
	note_event(monitor, message);
	return message;
}

json_t *talk_call(const struct talk *talk, const char *command, const char *arguments, int fd,
		  GError **err)
{
	json_int_t id = ++talk->monitor->last_id;
	g_autofree char *text = g_strdup_printf(
		"{\"execute\": \"%s\", \"arguments\": {%s}, \"id\": %" JSON_INTEGER_FORMAT "}\n",
		command, arguments, id);

	for (bool sent = send_text(talk->monitor, text, fd); sent;) {
		json_auto_t *reply = receive(talk);
		const char *refusal;

		if (!reply)
			break;
		if (json_integer_value(json_object_get(reply, "id")) != id)
			continue;
		if (!json_unpack(reply, "{s{ss}}", "error", "desc", &refusal))
			return fail_null(err, FAILURE_CANNOT_RUN, "%s", refusal);
		return json_incref(json_object_get(reply, "return"));
	}
	return fail_null(err, FAILURE_CANNOT_RUN, "QEMU did not answer to %s", command);
}

bool talk_order(const struct talk *talk, const char *command, const char *arguments, GError **err)
{
	json_auto_t *result = talk_call(talk, command, arguments, -1, err);

	return result;
}

enum shutdown monitor_shutdown(struct monitor *monitor)
{
	for (json_t *message; (message = receive(&(struct talk){ .monitor = monitor }));)
		json_decref(message);
	return monitor->shutdown;
}
