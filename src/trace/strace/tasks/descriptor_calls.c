#include "trace/strace/tasks/descriptor_calls.h"

#include "trace/strace/parse/address.h"
#include "trace/strace/parse/value.h"

#include <errno.h>
#include <fcntl.h>
#include <netinet/in.h>
#include <string.h>

#define SOCKET_TYPE_MASK 0xf

/* With -y, any call that gives a descriptor shows that it does. */
static void follow_any(struct descriptors *table, const struct descriptor_call *made)
{
	const char *result = made->call->result, *end = result;

	while (g_ascii_isdigit(*end))
		end++;
	if (*end == '<' && end > result)
		descriptors_add_plain(table, result, DESCRIPTOR_OTHER);
}

static void follow_other(struct descriptors *table, const struct descriptor_call *made)
{
	descriptors_add_plain(table, made->call->result, DESCRIPTOR_OTHER);
}

static void follow_open(struct descriptors *table, const struct descriptor_call *made)
{
	const struct span *arguments = made->call->arguments;
	struct span flags = arguments[*arguments[0].start == '"' ? 1 : 2];
	bool is_folder = memmem(flags.start, flags.end - flags.start, "|O_DIRECTORY",
				strlen("|O_DIRECTORY"));

	descriptors_add_plain(table, made->call->result,
			      is_folder ? DESCRIPTOR_FOLDER : DESCRIPTOR_FILE);
}

static void follow_dup(struct descriptors *table, const struct descriptor_call *made)
{
	descriptors_duplicate(table, made->call->arguments[0], made->call->result);
}

static void follow_fcntl(struct descriptors *table, const struct descriptor_call *made)
{
	uint64_t command;

	if (strace_read_number(made->call->arguments[1].start, &command) &&
	    (command == F_DUPFD || command == F_DUPFD_CLOEXEC))
		follow_dup(table, made);
}

static void add_each(struct descriptors *table, const char *list, enum descriptor_kind kind)
{
	struct span item;

	if (*list++ == '[')
		while (strace_next_item(&list, &item))
			descriptors_add_plain(table, item.start, kind);
}

static void follow_pipe(struct descriptors *table, const struct descriptor_call *made)
{
	add_each(table, made->call->arguments[0].start, DESCRIPTOR_PIPE);
}

/* The one control message that strace prints as a list of numbers is SCM_RIGHTS. */
static void follow_recvmsg(struct descriptors *table, const struct descriptor_call *made)
{
	const char *controls = strace_find_field(made->call->arguments[1].start, "msg_control");
	struct span item;

	if (!controls || *controls++ != '[')
		return;
	while (strace_next_item(&controls, &item)) {
		const char *data = strace_find_field(item.start, "cmsg_data");
		uint64_t level;

		if (data && strace_read_field(item.start, "cmsg_level", &level) &&
		    level == SOL_SOCKET)
			add_each(table, data, DESCRIPTOR_UNKNOWN);
	}
}

static struct descriptor read_socket(const struct descriptor_call *made)
{
	const struct span *arguments = made->call->arguments;
	uint64_t family, type, protocol;

	if (!strace_read_number(arguments[0].start, &family) ||
	    !strace_read_number(arguments[1].start, &type))
		return (struct descriptor){ .kind = DESCRIPTOR_UNKNOWN };
	type &= SOCKET_TYPE_MASK;
	if (!strace_read_number(arguments[2].start, &protocol))
		protocol = -1;
	else if (!protocol && address_family_is_ip(family))
		protocol = type == SOCK_STREAM ? IPPROTO_TCP : type == SOCK_DGRAM ? IPPROTO_UDP : 0;
	return (struct descriptor){ .kind = DESCRIPTOR_SOCKET,
				    .family = family,
				    .type = type,
				    .protocol = protocol,
				    .network = made->network };
}

static void follow_socket(struct descriptors *table, const struct descriptor_call *made)
{
	if (!made->error)
		descriptors_add(table, strace_result_span(made->call), read_socket(made));
}

static void follow_socketpair(struct descriptors *table, const struct descriptor_call *made)
{
	const char *list = made->call->arguments[3].start;
	struct span item;

	if (*list++ == '[')
		while (strace_next_item(&list, &item))
			descriptors_add(table, item, read_socket(made));
}

static void follow_accept(struct descriptors *table, const struct descriptor_call *made)
{
	struct descriptor accepted;

	if (made->error)
		return;
	descriptors_describe(table, made->call->arguments[0], &accepted);
	strace_read_address(made->call->arguments[1].start, &accepted.peer);
	accepted.kind = DESCRIPTOR_SOCKET;
	accepted.family = accepted.family ? accepted.family : accepted.peer.bytes.ss_family;
	accepted.type = accepted.type ? accepted.type : SOCK_STREAM;
	descriptors_add(table, strace_result_span(made->call), accepted);
}

static void follow_local(struct descriptors *table, const struct descriptor_call *made)
{
	struct descriptor *socket =
		made->error ? NULL : descriptors_socket(table, made->call->arguments[0]);

	if (socket)
		strace_read_address(made->call->arguments[1].start, &socket->local);
}

static void follow_peer(struct descriptors *table, const struct descriptor_call *made)
{
	struct descriptor *socket =
		made->error ? NULL : descriptors_socket(table, made->call->arguments[0]);

	if (socket)
		strace_read_address(made->call->arguments[1].start, &socket->peer);
}

static void follow_connect(struct descriptors *table, const struct descriptor_call *made)
{
	struct descriptor *socket = descriptors_socket(table, made->call->arguments[0]);
	bool goes_on = !made->error || made->error == EINPROGRESS || made->error == EINTR;

	if (!socket || made->error == EISCONN || made->error == EALREADY)
		return;
	socket->refused =
		!goes_on && socket->protocol == IPPROTO_TCP && socket->type == SOCK_STREAM;
	if (goes_on)
		strace_read_address(made->call->arguments[1].start, &socket->peer);
	if (socket->peer.bytes.ss_family == AF_UNSPEC)
		socket->peer.size = 0;
}

/* @pid is the text that gives its process. */
static void add_pidfd(struct descriptors *table, const struct descriptor_call *made, struct span fd,
		      const char *pid)
{
	int known = made->own_pids ? MAX(strace_read_id(pid), 0) : strace_translated_pid(pid);

	descriptors_add(table, fd, (struct descriptor){ DESCRIPTOR_PROCESS, .pid = known });
}

static void follow_pidfd_open(struct descriptors *table, const struct descriptor_call *made)
{
	if (!made->error)
		add_pidfd(table, made, strace_result_span(made->call),
			  made->call->arguments[0].start);
}

/* With CLONE_PIDFD, clone3 gives one as "pidfd", and clone as "parent_tid". */
static void follow_clone(struct descriptors *table, const struct descriptor_call *made)
{
	const char *text = made->call->arguments[0].start;
	const char *list = strstr(text, *text == '{' ? "{pidfd=[" : "parent_tid=[");
	struct span item;

	if (made->error || !list || (*text != '{' && !strstr(text, "CLONE_PIDFD")))
		return;
	list = strchr(list, '[') + 1;
	if (strace_next_item(&list, &item))
		add_pidfd(table, made, item, made->call->result);
}

static const struct follower {
	descriptor_call_fn *follow;
	const char *calls[12];
} followers[] = {
	{ follow_open, { "creat", "open", "open_by_handle_at", "openat", "openat2" } },
	{ follow_other,
	  { "epoll_create", "epoll_create1", "eventfd", "eventfd2", "inotify_init", "inotify_init1",
	    "memfd_create", "signalfd", "signalfd4", "timerfd_create" } },
	{ follow_dup, { "dup", "dup2", "dup3" } },
	{ follow_fcntl, { "fcntl", "fcntl64" } },
	{ follow_pipe, { "pipe", "pipe2" } },
	{ follow_recvmsg, { "recvmsg" } },
	{ follow_socket, { "socket" } },
	{ follow_socketpair, { "socketpair" } },
	{ follow_accept, { "accept", "accept4" } },
	{ follow_local, { "bind", "getsockname" } },
	{ follow_peer, { "getpeername" } },
	{ follow_connect, { "connect" } },
	{ follow_pidfd_open, { "pidfd_open" } },
	{ follow_clone, { "clone", "clone3" } },
};

descriptor_call_fn *descriptor_call_follower(const char *name)
{
	for (size_t i = 0; i < G_N_ELEMENTS(followers); i++)
		if (g_strv_contains(followers[i].calls, name))
			return followers[i].follow;
	return follow_any;
}
