#include "gate/changes/netlink.h"

#include "arch/arch.h"

#include <libmnl/libmnl.h>
#include <linux/genetlink.h>
#include <linux/netfilter/nfnetlink.h>
#include <linux/rtnetlink.h>
#include <linux/veth.h>
#include <string.h>

typedef struct mnl_socket MnlSocket;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MnlSocket, mnl_socket_close)

/* Messages, of which the last may be cut short. */
struct cursor {
	const char *at;
	size_t left;
};

/* The next one's header; @payload gets as much of the rest as is there. */
static bool next_message(struct cursor *cursor, struct nlmsghdr *header, struct cursor *payload)
{
	if (cursor->left < NLMSG_HDRLEN)
		return false;
	memcpy(header, cursor->at, sizeof(*header));
	if (header->nlmsg_len < NLMSG_HDRLEN)
		return false;

	size_t step = MIN(NLMSG_ALIGN((size_t)header->nlmsg_len), cursor->left);
	*payload = (struct cursor){ cursor->at + NLMSG_HDRLEN,
				    MIN(header->nlmsg_len, step) - NLMSG_HDRLEN };
	*cursor = (struct cursor){ cursor->at + step, cursor->left - step };
	return true;
}

/* The payload of an attribute of @type, among those that begin after @skip bytes. */
static struct cursor find_attribute(struct cursor in, size_t skip, unsigned type)
{
	for (struct nlattr head; skip + NLA_HDRLEN <= in.left; skip += NLA_ALIGN(head.nla_len)) {
		memcpy(&head, in.at + skip, sizeof(head));
		if (head.nla_len < NLA_HDRLEN || head.nla_len > in.left - skip)
			break;
		if ((head.nla_type & NLA_TYPE_MASK) == type)
			return (struct cursor){ in.at + skip + NLA_HDRLEN,
						head.nla_len - NLA_HDRLEN };
	}
	return (struct cursor){ 0 };
}

/* The name of a family of generic netlink on this machine, or NULL; the caller frees it. */
static char *ask_family_name(uint16_t id)
{
	uint32_t buffer[4096] = { 0 };
	struct nlmsghdr *request = mnl_nlmsg_put_header(buffer), header;
	struct genlmsghdr *command = mnl_nlmsg_put_extra_header(request, sizeof(*command));
	g_autoptr(MnlSocket) socket = mnl_socket_open2(NETLINK_GENERIC, SOCK_CLOEXEC);
	struct cursor payload;
	ssize_t size;

	request->nlmsg_type = GENL_ID_CTRL;
	request->nlmsg_flags = NLM_F_REQUEST;
	command->cmd = CTRL_CMD_GETFAMILY;
	mnl_attr_put_u16(request, CTRL_ATTR_FAMILY_ID, id);
	if (!socket || mnl_socket_sendto(socket, request, request->nlmsg_len) < 0 ||
	    (size = mnl_socket_recvfrom(socket, buffer, sizeof(buffer))) < 0 ||
	    !next_message(&(struct cursor){ (char *)buffer, size }, &header, &payload) ||
	    header.nlmsg_type != GENL_ID_CTRL)
		return NULL;

	struct cursor name = find_attribute(payload, GENL_HDRLEN, CTRL_ATTR_FAMILY_NAME);
	return g_strndup(name.at, name.left);
}

static const char *family_name(GHashTable *families, uint16_t id)
{
	void *key = GUINT_TO_POINTER(id);

	if (!g_hash_table_lookup(families, key))
		g_hash_table_insert(families, key, ask_family_name(id));
	return g_hash_table_lookup(families, key);
}

static char *protocol_name(int protocol)
{
	const char *name = abi_constant_name("netlink", protocol);
	g_autofree char *lower = name ? g_ascii_strdown(name + strlen("NETLINK_"), -1) : NULL;

	return lower ? g_strconcat("netlink ", lower, NULL)
		     : g_strdup_printf("netlink %d", protocol);
}

static bool link_names_namespace(const struct judgement *judgement, struct cursor link)
{
	const struct owned *owned = judgement->scope->owned;
	size_t skip = sizeof(struct ifinfomsg);
	struct cursor by_process = find_attribute(link, skip, IFLA_NET_NS_PID);
	int pid = 0;

	if (by_process.left == sizeof(pid))
		memcpy(&pid, by_process.at, sizeof(pid));
	return find_attribute(link, skip, IFLA_NET_NS_FD).at ||
	       find_attribute(link, skip, IFLA_TARGET_NETNSID).at ||
	       find_attribute(link, skip, IFLA_LINK_NETNSID).at ||
	       (pid && !owned_task(owned, owned_task_id(owned, judgement->event, pid)));
}

/* A link can be moved to another namespace, or made with its peer there. */
static bool reaches_out(const struct judgement *judgement, unsigned type, struct cursor link)
{
	struct cursor info = find_attribute(link, sizeof(struct ifinfomsg), IFLA_LINKINFO);
	struct cursor peer =
		find_attribute(find_attribute(info, 0, IFLA_INFO_DATA), 0, VETH_INFO_PEER);

	return (type == RTM_NEWLINK || type == RTM_SETLINK || type == RTM_DELLINK) &&
	       (link_names_namespace(judgement, link) || link_names_namespace(judgement, peer));
}

/* It names no link and asks for nothing. ip sends one to see if the kernel knows the type. */
static bool is_empty_link(const struct nlmsghdr *header, struct cursor payload)
{
	struct ifinfomsg link;

	if (header->nlmsg_type != RTM_NEWLINK || payload.left != sizeof(link) ||
	    header->nlmsg_len != NLMSG_LENGTH(sizeof(link)))
		return false;
	memcpy(&link, payload.at, sizeof(link));
	return !link.ifi_index;
}

static bool judge_message(const struct judgement *judgement, GHashTable *families,
			  const char *protocol, const struct nlmsghdr *header,
			  struct cursor payload)
{
	const struct event *event = judgement->event;
	struct operation operation = { protocol, { header->nlmsg_type, header->nlmsg_flags }, 0 };
	g_autofree char *name = NULL;
	const char *family = NULL;

	if ((header->nlmsg_type < NLMSG_MIN_TYPE && effects_possible(protocol)) ||
	    (event->descriptor.protocol == NETLINK_ROUTE && is_empty_link(header, payload)))
		return false;
	/* A log's numbers are not those of this machine's families. */
	if (event->descriptor.protocol == NETLINK_GENERIC && !effect_of(&operation)->kind &&
	    payload.left)
		family = judgement->scope->owner ? family_name(families, header->nlmsg_type)
						 : event->generic_family;
	if (family && *family) {
		operation.name = name = g_strconcat("netlink ", family, NULL);
		operation.values[0] = (uint8_t)*payload.at;
	}
	if (event->descriptor.protocol == NETLINK_ROUTE &&
	    owned_network(judgement->scope->owned, event) &&
	    reaches_out(judgement, header->nlmsg_type, payload)) {
		g_autofree char *change = operation_text(&operation);

		return judgement_give(judgement, REACH_UNKNOWN, change,
				      "put a link in another namespace by %s", change);
	}
	return judgement_by_table(judgement, &operation);
}

/* The kernel checks a batch that has no end, and then undoes it. That is how nft -c works. */
static bool is_open_batch(struct cursor all)
{
	struct nlmsghdr header;
	struct cursor payload;
	bool open =
		next_message(&all, &header, &payload) && header.nlmsg_type == NFNL_MSG_BATCH_BEGIN;

	while (open && next_message(&all, &header, &payload))
		open = header.nlmsg_type != NFNL_MSG_BATCH_END;
	return open;
}

bool netlink_judge(const struct judgement *judgement, GHashTable *families)
{
	const struct event *event = judgement->event;
	g_autofree char *protocol = protocol_name(event->descriptor.protocol);
	struct cursor all = { 0 }, payload;
	struct nlmsghdr header;
	bool forbidden = false, any = false;

	all.at = event->data ? g_bytes_get_data(event->data, &all.left) : NULL;
	if (event->descriptor.protocol == NETLINK_NETFILTER && is_open_batch(all))
		all.left = 0;
	for (; next_message(&all, &header, &payload); any = true)
		forbidden |= judge_message(judgement, families, protocol, &header, payload);

	/* More messages may follow only one that ended within what was kept, or was longer. */
	bool hidden = !event->data || (event->more_data &&
				       !(any && event->result > 0 &&
					 event->result <= NLMSG_ALIGN((int64_t)header.nlmsg_len)));
	bool confined = effects_possible(protocol) & EFFECT_BIT(EFFECT_NETWORK) &&
			owned_network(judgement->scope->owned, event);
	if (hidden && !confined)
		judgement_give(judgement, REACH_UNKNOWN, protocol,
			       "send more by %s than could be read", protocol);
	return forbidden;
}
