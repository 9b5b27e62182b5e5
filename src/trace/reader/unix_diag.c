#include "trace/reader/unix_diag.h"

#include "base/autoclose.h"

#include <glib.h>
#include <libmnl/libmnl.h>
#include <linux/inet_diag.h>
#include <linux/sock_diag.h>
#include <linux/unix_diag.h>
#include <string.h>
#include <sys/un.h>

/* Copies up to @room bytes of the attribute that @show asks for, and returns how many. */
static size_t ask(int channel, uint32_t inode, uint32_t show, int type, void *value, size_t room)
{
	const struct {
		struct nlmsghdr header;
		struct unix_diag_req body;
	} request = { { sizeof(request), SOCK_DIAG_BY_FAMILY, .nlmsg_flags = NLM_F_REQUEST },
		      { AF_UNIX, .udiag_ino = inode, .udiag_show = show,
			.udiag_cookie = { INET_DIAG_NOCOOKIE, INET_DIAG_NOCOOKIE } } };
	struct nlmsghdr reply[64];
	const struct nlattr *attribute;

	if (send(channel, &request, sizeof(request), 0) < 0 ||
	    !mnl_nlmsg_ok(reply, recv(channel, reply, sizeof(reply), MSG_DONTWAIT)) ||
	    reply->nlmsg_type != SOCK_DIAG_BY_FAMILY)
		return 0;
	mnl_attr_for_each(attribute, reply, sizeof(struct unix_diag_msg))
	{
		size_t size = MIN(mnl_attr_get_payload_len(attribute), room);

		if (mnl_attr_get_type(attribute) == type) {
			memcpy(value, mnl_attr_get_payload(attribute), size);
			return size;
		}
	}
	return 0;
}

void unix_diag_name_peer(uint64_t inode, struct address *peer)
{
	autoclose int channel = socket(AF_NETLINK, SOCK_RAW | SOCK_CLOEXEC, NETLINK_SOCK_DIAG);
	struct sockaddr_un name = { .sun_family = AF_UNIX };
	uint32_t other = 0;

	if (!ask(channel, inode, UDIAG_SHOW_PEER, UNIX_DIAG_PEER, &other, sizeof(other)) || !other)
		return;

	size_t size = ask(channel, other, UDIAG_SHOW_NAME, UNIX_DIAG_NAME, name.sun_path,
			  sizeof(name.sun_path));
	if (size)
		*peer = address_of(&name, sizeof(sa_family_t) + size);
}
