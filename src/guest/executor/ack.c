#include "guest/executor/ack.h"

#include "arch/guest.h"

#include <linux/netlink.h>
#include <linux/sock_diag.h>
#include <string.h>
#include <sys/socket.h>

/* Less than the smallest part of a dump, whose size grows with the reader's buffer. */
#define REPLY_SIZE 3584
#define MOST_REPLIES 64
/* A program with a shorter queue may count on filling it. */
#define ROOMY_QUEUE (64 << 10)

static bool measure_queue(int fd, uint32_t *queued, uint32_t *limit)
{
	uint32_t info[SK_MEMINFO_RCVBUF + 1];
	socklen_t size = sizeof(info);

	if (getsockopt(fd, SOL_SOCKET, SO_MEMINFO, info, &size))
		return false;
	*queued = info[SK_MEMINFO_RMEM_ALLOC];
	*limit = info[SK_MEMINFO_RCVBUF];
	return true;
}

static void limit_queue(int fd, uint32_t limit)
{
	int half = limit / 2; /* the kernel doubles it */

	if (setsockopt(fd, SOL_SOCKET, SO_RCVBUFFORCE, &half, sizeof(half)))
		setsockopt(fd, SOL_SOCKET, SO_RCVBUF, &half, sizeof(half));
}

struct ack_probe ack_begin(const struct wire_want_ack *want, const struct call *call)
{
	struct ack_probe probe = { 0 };
	int fd = call->args[0], domain = 0, on = 1;
	socklen_t size = sizeof(domain);

	if (!want || getsockopt(fd, SOL_SOCKET, SO_DOMAIN, &domain, &size) ||
	    domain != AF_NETLINK || !measure_queue(fd, &probe.queued, &probe.queue_limit))
		return probe;
	probe.want = want;
	probe.consumes = want->may_consume && probe.queue_limit >= ROOMY_QUEUE;
	if (probe.consumes)
		setsockopt(fd, SOL_NETLINK, NETLINK_EXT_ACK, &on, sizeof(on));
	return probe;
}

/* The pointer that is word @index at @address, or 0. */
static uintptr_t follow(const struct call *call, uintptr_t address, size_t index)
{
	size_t word = call->is_32 ? sizeof(uint32_t) : sizeof(uintptr_t);
	uintptr_t pointer = 0;

	return guarded_copy(&pointer, (const void *)(address + index * word), word) ? pointer : 0;
}

/* The kernel skips anything else, with no error. */
static bool sent_request(const struct call *call, enum wire_send send)
{
	uintptr_t address = call->args[1];
	struct nlmsghdr header;

	if (send == WIRE_SEND_MSGHDR)
		address = follow(call, address, offsetof(struct msghdr, msg_iov) / sizeof(void *));
	if (send != WIRE_SEND_BUFFER)
		address = follow(call, address, 0);
	return guarded_copy(&header, (const void *)address, sizeof(header)) &&
	       header.nlmsg_len >= NLMSG_HDRLEN && header.nlmsg_len <= call->value &&
	       header.nlmsg_type >= NLMSG_MIN_TYPE && header.nlmsg_flags & NLM_F_REQUEST;
}

static void read_details(const char *at, const char *end, struct wire_ack *ack)
{
	while (end - at >= NLA_HDRLEN) {
		const struct nlattr *attribute = (const void *)at;
		const void *value = at + NLA_HDRLEN;

		if (attribute->nla_len < NLA_HDRLEN || attribute->nla_len > end - at)
			return;
		size_t size = attribute->nla_len - NLA_HDRLEN;
		if (attribute->nla_type == NLMSGERR_ATTR_MSG)
			memcpy(ack->text, value,
			       size < sizeof(ack->text) ? size : sizeof(ack->text) - 1);
		if (attribute->nla_type == NLMSGERR_ATTR_OFFS && size == sizeof(uint32_t))
			ack->offset = *(const uint32_t *)value;
		if (attribute->nla_type == NLMSGERR_ATTR_MISS_TYPE && size == sizeof(uint32_t))
			ack->missing_attribute = *(const uint32_t *)value;
		at += NLA_ALIGN(attribute->nla_len);
	}
}

/* @header is an acknowledgement or the end of a dump, which may be cut off at @end. */
static void read_error(const struct nlmsghdr *header, const char *end, struct wire_ack *ack)
{
	const struct nlmsgerr *error = NLMSG_DATA(header);
	const char *body = (const char *)error;
	size_t size = header->nlmsg_type == NLMSG_ERROR ? sizeof(*error) : sizeof(error->error);

	if (ack->error || end - body < (ptrdiff_t)size || error->error >= 0)
		return;
	ack->error = -error->error;
	if (header->nlmsg_type == NLMSG_ERROR && !(header->nlmsg_flags & NLM_F_CAPPED))
		size = sizeof(error->error) + NLMSG_ALIGN(error->msg.nlmsg_len);
	if (header->nlmsg_flags & NLM_F_ACK_TLVS && (ptrdiff_t)size < end - body)
		read_details(body + size, end, ack);
}

/* Returns whether the reply is whole, and so no part of a dump that has more to come. */
static bool read_reply(const char *at, const char *end, struct wire_ack *ack)
{
	bool is_whole = true;

	while (end - at >= NLMSG_HDRLEN) {
		const struct nlmsghdr *header = (const void *)at;
		size_t size = NLMSG_ALIGN(header->nlmsg_len);

		if (size < NLMSG_HDRLEN)
			break;
		at = size < (size_t)(end - at) ? at + size : end;
		if (header->nlmsg_type == NLMSG_ERROR || header->nlmsg_type == NLMSG_DONE)
			read_error(header, at, ack);
		is_whole = header->nlmsg_type == NLMSG_DONE || !(header->nlmsg_flags & NLM_F_MULTI);
	}
	return is_whole;
}

/* Returns false if a refusal may be hidden behind a reply that has to stay. */
static bool read_replies(const struct ack_probe *probe, int fd, uint32_t queued,
			 struct wire_ack *ack)
{
	_Alignas(struct nlmsghdr) char reply[REPLY_SIZE];
	uint32_t limit;

	for (int i = 0; i < MOST_REPLIES && queued; i++) {
		ssize_t size = recv(fd, reply, sizeof(reply), MSG_PEEK | MSG_DONTWAIT);

		if (size < 0)
			return ack->error;
		/* A dump that has begun counts as accepted, and so does an answer. */
		if (!read_reply(reply, reply + size, ack) || !probe->consumes)
			return true;
		if (recv(fd, NULL, 0, MSG_DONTWAIT) < 0 || !measure_queue(fd, &queued, &limit))
			break;
	}
	return ack->error || !queued;
}

bool ack_end(const struct ack_probe *probe, const struct call *call, struct wire_ack *ack)
{
	int fd = call->args[0];
	uint32_t queued, limit;

	if (!probe->want || call_failed(call) || !measure_queue(fd, &queued, &limit))
		return false;
	*ack = (struct wire_ack){ 0 };
	/* The kernel always reports a refusal, if there is room for it. */
	if (queued == probe->queued)
		return queued < limit / 2 && sent_request(call, probe->want->send);
	/* Only the head of the queue can be seen. */
	if (probe->queued)
		return false;

	/* Even a peek makes a dump go on, unless the queue is more than half full. */
	limit_queue(fd, 0);
	bool is_known = read_replies(probe, fd, queued, ack);
	limit_queue(fd, limit);
	return is_known && (ack->error || sent_request(call, probe->want->send));
}
