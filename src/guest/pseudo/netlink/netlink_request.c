#include "guest/pseudo/netlink/netlink_request.h"

#include <errno.h>
#include <linux/genetlink.h>
#include <string.h>
#include <sys/socket.h>

/* Notifications, which may come on the same socket, have 0 or the number of another request. */
#define NETLINK_REQUEST_NUMBER 0x7472

static void netlink_append(struct netlink_request *request, const void *data, size_t size)
{
	char *end = (char *)request + request->header.nlmsg_len;

	memset(end, 0, NLA_ALIGN(size));
	if (size)
		memcpy(end, data, size);
	request->header.nlmsg_len += NLA_ALIGN(size);
}

void netlink_start(struct netlink_request *request, int type, int flags, const void *fixed,
		   size_t size)
{
	request->header = (struct nlmsghdr){ .nlmsg_len = NLMSG_HDRLEN,
					     .nlmsg_type = type,
					     .nlmsg_flags = NLM_F_REQUEST | NLM_F_ACK | flags,
					     .nlmsg_seq = NETLINK_REQUEST_NUMBER };
	netlink_append(request, fixed, size);
}

void netlink_start_generic(struct netlink_request *request, int family, int command, int flags)
{
	netlink_start(request, family, flags, &(struct genlmsghdr){ .cmd = command, .version = 1 },
		      GENL_HDRLEN);
}

void netlink_put(struct netlink_request *request, int type, const void *data, size_t size)
{
	if (size > sizeof(*request) ||
	    request->header.nlmsg_len + NLA_HDRLEN + NLA_ALIGN(size) > sizeof(*request))
		return;
	netlink_append(request, &(struct nlattr){ NLA_HDRLEN + size, type }, NLA_HDRLEN);
	netlink_append(request, data, size);
}

void netlink_put_u32(struct netlink_request *request, int type, uint32_t value)
{
	netlink_put(request, type, &value, sizeof(value));
}

size_t netlink_begin_nest(struct netlink_request *request, int type)
{
	size_t start = request->header.nlmsg_len;

	netlink_put(request, type | NLA_F_NESTED, NULL, 0);
	return start;
}

void netlink_end_nest(struct netlink_request *request, size_t start)
{
	uint16_t length = request->header.nlmsg_len - start;

	if (length)
		memcpy((char *)request + start, &length, sizeof(length));
}

int netlink_send(int fd, struct netlink_request *request)
{
	struct netlink_request answer;
	ssize_t size;
	int error;

	if (send(fd, request, request->header.nlmsg_len, 0) < 0)
		return -1;
	/* The kernel answers before send() returns. */
	while ((size = recv(fd, &answer, sizeof(answer), MSG_DONTWAIT)) >= NLMSG_HDRLEN) {
		if (answer.header.nlmsg_seq != NETLINK_REQUEST_NUMBER)
			continue;
		if (answer.header.nlmsg_type == NLMSG_ERROR ||
		    answer.header.nlmsg_type == NLMSG_DONE) {
			memcpy(&error, answer.payload, sizeof(error));
			if (error >= 0)
				return error;
			errno = -error;
			return -1;
		}
		if (answer.header.nlmsg_len <= (size_t)size)
			memcpy(request, &answer, answer.header.nlmsg_len);
	}
	return -1;
}

const void *netlink_find(const struct nlmsghdr *message, size_t fixed_size, int type, size_t size)
{
	size_t at = NLMSG_SPACE(fixed_size);

	while (at + NLA_HDRLEN <= message->nlmsg_len) {
		const struct nlattr *attribute = (const void *)((const char *)message + at);

		if (attribute->nla_len < NLA_HDRLEN || at + attribute->nla_len > message->nlmsg_len)
			break;
		if ((attribute->nla_type & NLA_TYPE_MASK) == type &&
		    attribute->nla_len >= NLA_HDRLEN + size)
			return attribute + 1;
		at += NLA_ALIGN(attribute->nla_len);
	}
	return NULL;
}

int netlink_find_family(int fd, const char *name)
{
	struct netlink_request request;
	const void *found;
	uint16_t family;

	netlink_start_generic(&request, GENL_ID_CTRL, CTRL_CMD_GETFAMILY, 0);
	netlink_put(&request, CTRL_ATTR_FAMILY_NAME, name, strlen(name) + 1);
	if (netlink_send(fd, &request) < 0)
		return -1;
	found = netlink_find(&request.header, GENL_HDRLEN, CTRL_ATTR_FAMILY_ID, sizeof(family));
	if (!found) {
		errno = ENOENT;
		return -1;
	}
	memcpy(&family, found, sizeof(family));
	return family;
}
