#include "vm/monitor.h"

#include <poll.h>
#include <string.h>
#include <sys/socket.h>

bool talk_may_go_on(const struct talk *talk)
{
	return !g_atomic_int_get(talk->instance->stop) && g_get_monotonic_time() < talk->deadline;
}

static size_t receive_byte(void *byte, G_GNUC_UNUSED size_t size, void *data)
{
	const struct talk *talk = data;
	struct pollfd monitor = { .fd = talk->instance->monitor, .events = POLLIN };

	while (poll(&monitor, 1, MONITOR_POLL_MS) <= 0)
		if (!talk_may_go_on(talk))
			return 0;
	return read(monitor.fd, byte, 1) == 1;
}

static bool send_text(const struct talk *talk, const char *text, int fd)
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
	return sendmsg(talk->instance->monitor, &message, MSG_NOSIGNAL) == (ssize_t)piece.iov_len;
}

json_t *talk_call(struct talk *talk, const char *command, const char *arguments, int fd)
{
	g_autofree char *text =
		g_strdup_printf("{\"execute\": \"%s\", \"arguments\": {%s}}\n", command, arguments);

	if (!send_text(talk, text, fd))
		return NULL;
	for (;;) {
		json_auto_t *reply =
			json_load_callback(receive_byte, talk, JSON_DISABLE_EOF_CHECK, NULL);

		if (!reply || json_object_get(reply, "error"))
			return NULL;
		/* Anything else is the greeting, or an event. */
		if (json_object_get(reply, "return"))
			return json_incref(json_object_get(reply, "return"));
	}
}

bool talk_order(struct talk *talk, const char *command, const char *arguments, int fd)
{
	json_auto_t *result = talk_call(talk, command, arguments, fd);

	return result;
}
