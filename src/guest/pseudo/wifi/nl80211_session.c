#include "guest/pseudo/wifi/nl80211_session.h"

#include "guest/pseudo/at_end.h"

#include <linux/genetlink.h>
#include <poll.h>
#include <sched.h>
#include <sys/socket.h>

#define WIFI_POLL_MS 4

struct wifi_session wifi_session;

static void wifi_forget_session(void)
{
	wifi_session = (struct wifi_session){ 0 };
}

static int wifi_join_groups(int fd)
{
	struct netlink_request request;
	struct wifi_bytes groups, group;

	netlink_start_generic(&request, GENL_ID_CTRL, CTRL_CMD_GETFAMILY, 0);
	netlink_put(&request, CTRL_ATTR_FAMILY_NAME, "nl80211", sizeof("nl80211"));
	if (netlink_send(fd, &request) < 0)
		return -1;
	groups = wifi_find(wifi_attributes(&request), CTRL_ATTR_MCAST_GROUPS, 0);
	while ((group = wifi_next(&groups)).data) {
		uint32_t id = wifi_find_u32(group, CTRL_ATTR_MCAST_GRP_ID);

		setsockopt(fd, SOL_NETLINK, NETLINK_ADD_MEMBERSHIP, &id, sizeof(id));
	}
	return 0;
}

int wifi_open_session(void)
{
	struct wifi_session session;

	if (wifi_session.nl80211)
		return 0;
	if ((session.requests = socket(AF_NETLINK, SOCK_RAW, NETLINK_GENERIC)) < 0)
		return -1;
	if ((session.hwsim = netlink_find_family(session.requests, "MAC80211_HWSIM")) < 0) {
		errno = errno == ENOENT ? ENOSYS : errno;
		return -1;
	}
	if ((session.nl80211 = netlink_find_family(session.requests, "nl80211")) < 0 ||
	    (session.events = socket(AF_NETLINK, SOCK_RAW, NETLINK_GENERIC)) < 0 ||
	    wifi_join_groups(session.events))
		return -1;
	wifi_session = session;
	pseudo_at_end(wifi_forget_session);
	return 0;
}

void wifi_begin(struct netlink_request *request, int command, int index)
{
	netlink_start_generic(request, wifi_session.nl80211, command, 0);
	if (index)
		netlink_put_u32(request, NL80211_ATTR_IFINDEX, index);
}

void wifi_append(struct netlink_request *request, struct wifi_bytes attributes)
{
	const uint8_t *start = attributes.data;

	for (struct wifi_bytes value; (value = wifi_next(&attributes)).data;
	     start = attributes.data)
		netlink_put(request, ((const struct nlattr *)start)->nla_type, value.data,
			    value.size);
}

int wifi_send(struct netlink_request *request)
{
	return netlink_send(wifi_session.requests, request);
}

struct wifi_bytes wifi_read(struct netlink_request *room, long address, size_t size)
{
	errno = EMSGSIZE;
	if (size > sizeof(room->payload) || pseudo_read(room->payload, address, size))
		return (struct wifi_bytes){ 0 };
	return (struct wifi_bytes){ (const uint8_t *)room->payload, size };
}

struct wifi_bytes wifi_attributes(const struct netlink_request *message)
{
	size_t start = NLMSG_SPACE(GENL_HDRLEN), end = message->header.nlmsg_len;

	return (struct wifi_bytes){ (const uint8_t *)message + start,
				    end > start && end <= sizeof(*message) ? end - start : 0 };
}

struct wifi_bytes wifi_next(struct wifi_bytes *attributes)
{
	const uint8_t *start = attributes->data;
	size_t size = attributes->size < NLA_HDRLEN ? 0 : ((const struct nlattr *)start)->nla_len;

	if (size < NLA_HDRLEN || size > attributes->size)
		return (struct wifi_bytes){ 0 };

	size_t taken = NLA_ALIGN(size) < attributes->size ? NLA_ALIGN(size) : attributes->size;
	*attributes = (struct wifi_bytes){ start + taken, attributes->size - taken };
	return (struct wifi_bytes){ start + NLA_HDRLEN, size - NLA_HDRLEN };
}

struct wifi_bytes wifi_find(struct wifi_bytes attributes, int type, size_t size)
{
	for (;;) {
		const struct nlattr *head = (const void *)attributes.data;
		struct wifi_bytes value = wifi_next(&attributes);

		if (!value.data || ((head->nla_type & NLA_TYPE_MASK) == type && value.size >= size))
			return value;
	}
}

uint32_t wifi_find_u32(struct wifi_bytes attributes, int type)
{
	struct wifi_bytes value = wifi_find(attributes, type, sizeof(uint32_t));

	return value.data ? *(const uint32_t *)value.data : 0;
}

void wifi_yield(void)
{
	/* A frame passes a tasklet and then a work queue, and so does the answer to it. */
	for (int i = 0; i < 4; i++)
		sched_yield();
}

int wifi_await_event(struct netlink_request *event, int command, int index, int ms)
{
	struct pollfd events = { .fd = wifi_session.events, .events = POLLIN };

	for (;;) {
		ssize_t size = recv(events.fd, event, sizeof(*event), MSG_DONTWAIT);

		if (size > NLMSG_HDRLEN) {
			int about = wifi_find_u32(wifi_attributes(event), NL80211_ATTR_IFINDEX);

			if ((uint8_t)event->payload[0] == command && (!index || about == index))
				return 0;
			continue;
		}
		if (size >= 0 || (errno != EAGAIN && errno != ENOBUFS))
			return -1;
		if (errno == EAGAIN && ms <= 0) {
			errno = ETIMEDOUT;
			return -1;
		}
		if (poll(&events, 1, WIFI_POLL_MS) < 0)
			return -1;
		ms -= WIFI_POLL_MS;
	}
}

void wifi_drop_events(void)
{
	struct netlink_request event;

	wifi_await_event(&event, NL80211_CMD_UNSPEC, 0, 0);
}
