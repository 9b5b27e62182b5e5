#include "vm/snapshot.h"

#include <jansson.h>
#include <poll.h>
#include <string.h>
#include <sys/socket.h>

#define POLL_MS 5
#define LONGEST_WAIT_US (60 * G_TIME_SPAN_SECOND)

/* A conversation in QMP, QEMU's monitor protocol: one JSON object to a line. */
struct talk {
	struct instance *instance;
	int64_t deadline;
};

static bool may_go_on(const struct talk *talk)
{
	return !g_atomic_int_get(talk->instance->stop) && g_get_monotonic_time() < talk->deadline;
}

static size_t receive_byte(void *byte, G_GNUC_UNUSED size_t size, void *data)
{
	const struct talk *talk = data;
	struct pollfd monitor = { .fd = talk->instance->monitor, .events = POLLIN };

	while (poll(&monitor, 1, POLL_MS) <= 0)
		if (!may_go_on(talk))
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

/* Returns the command's result, or NULL. @fd is sent along, unless it is -1. */
static json_t *call(struct talk *talk, const char *command, const char *arguments, int fd)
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

static bool order(struct talk *talk, const char *command, const char *arguments, int fd)
{
	json_auto_t *result = call(talk, command, arguments, fd);

	return result;
}

static bool await_migration(struct talk *talk)
{
	while (may_go_on(talk)) {
		json_auto_t *result = call(talk, "query-migrate", "", -1);
		const char *status = json_string_value(json_object_get(result, "status"));

		if (!result || !g_strcmp0(status, "failed"))
			return false;
		if (!g_strcmp0(status, "completed"))
			return true;
		g_usleep(POLL_MS * G_TIME_SPAN_MILLISECOND);
	}
	return false;
}

struct region *snapshot_save(struct instance *instance)
{
	struct talk talk = { instance, g_get_monotonic_time() + LONGEST_WAIT_US };
	g_autoptr(Region) snapshot = region_new(0, NULL);

	bool saved =
		snapshot && order(&talk, "qmp_capabilities", "", -1) &&
		order(&talk, "migrate-set-parameters", "\"max-bandwidth\": 1000000000000", -1) &&
		order(&talk, "getfd", "\"fdname\": \"snapshot\"", snapshot->fd) &&
		order(&talk, "stop", "", -1) &&
		order(&talk, "migrate", "\"uri\": \"fd:snapshot\"", -1) && await_migration(&talk);

	/* For a moment after it says "completed", QEMU still refuses. */
	while (snapshot && !order(&talk, "cont", "", -1) && may_go_on(&talk) &&
	       qemu_poll(instance->qemu, POLL_MS * 1000))
		continue;
	return saved ? g_steal_pointer(&snapshot) : NULL;
}

struct instance *snapshot_restore(const struct blueprint *blueprint, const struct region *snapshot)
{
	g_autoptr(Instance) instance = instance_start(blueprint, snapshot, NULL);
	struct talk talk = { instance, g_get_monotonic_time() + LONGEST_WAIT_US };

	return instance && order(&talk, "qmp_capabilities", "", -1) && await_migration(&talk) &&
			       order(&talk, "cont", "", -1)
		       ? g_steal_pointer(&instance)
		       : NULL;
}
