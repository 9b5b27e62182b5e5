#include "catalog/calls/netlink.h"

#include <glib.h>

static const struct sender {
	const char *call_name;
	enum wire_send send;
} senders[] = {
	{ "write", WIRE_SEND_BUFFER },
	{ "sendto", WIRE_SEND_BUFFER },
	{ "writev", WIRE_SEND_IOVEC },
	{ "sendmsg", WIRE_SEND_MSGHDR },
};

static bool is_netlink_socket(const struct type *type)
{
	const struct resource *kind = type->kind == TYPE_RESOURCE ? type->resource : NULL;

	while (kind && !g_str_equal(kind->name, "sock_netlink"))
		kind = kind->parent;
	return kind;
}

enum wire_send netlink_send_of(const struct syscall *syscall)
{
	if (syscall->no_ack || syscall->arg_count < 2 || !is_netlink_socket(syscall->args->type))
		return WIRE_SEND_NONE;
	for (size_t i = 0; i < G_N_ELEMENTS(senders); i++)
		if (g_str_equal(syscall->call_name, senders[i].call_name))
			return senders[i].send;
	return WIRE_SEND_NONE;
}
