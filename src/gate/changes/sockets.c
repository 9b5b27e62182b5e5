#include "gate/changes/sockets.h"

#include "base/order.h"
#include "gate/changes/netlink.h"

#include <arpa/inet.h>
#include <errno.h>
#include <fnmatch.h>
#include <ifaddrs.h>
#include <stddef.h>
#include <string.h>
#include <sys/un.h>

#define MOST_REMOTE_LISTED 20

struct sockets {
	GHashTable *hosts;    /* this machine's addresses */
	GHashTable *own;      /* what the run has bound */
	GHashTable *families; /* for netlink_judge() */
	GTree *remote;
	GTree *datagrams; /* by port: the offence, unless the run turns out to send from there */
	int64_t untaken; /* connections to its UNIX sockets that it made, less those that it took */
	struct offence *taken; /* the last of these */
};

/* An address of IP, with one of IPv4 taken out of its IPv6 form. */
struct endpoint {
	char host[INET6_ADDRSTRLEN + 2];
	unsigned port;
	bool six, any, loopback, multicast;
};

static struct endpoint endpoint_of(const struct sockaddr *address)
{
	const struct sockaddr_in *four = (const void *)address;
	const struct sockaddr_in6 *six = (const void *)address;
	struct endpoint endpoint = { .port = ntohs(four->sin_port) };
	struct in_addr old = four->sin_addr;
	char text[INET6_ADDRSTRLEN];

	if (address->sa_family == AF_INET6 && !IN6_IS_ADDR_V4MAPPED(&six->sin6_addr)) {
		g_snprintf(endpoint.host, sizeof(endpoint.host), "[%s]",
			   inet_ntop(AF_INET6, &six->sin6_addr, text, sizeof(text)));
		endpoint.six = true;
		endpoint.multicast = IN6_IS_ADDR_MULTICAST(&six->sin6_addr);
		endpoint.any = IN6_IS_ADDR_UNSPECIFIED(&six->sin6_addr);
		endpoint.loopback = IN6_IS_ADDR_LOOPBACK(&six->sin6_addr);
		return endpoint;
	}
	if (address->sa_family == AF_INET6)
		old.s_addr = six->sin6_addr.s6_addr32[3];
	inet_ntop(AF_INET, &old, endpoint.host, sizeof(endpoint.host));
	endpoint.any = !old.s_addr;
	endpoint.multicast = IN_MULTICAST(ntohl(old.s_addr)) || old.s_addr == INADDR_BROADCAST;
	endpoint.loopback = ntohl(old.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET;
	return endpoint;
}

static void add_host(struct sockets *sockets, const struct sockaddr *address)
{
	if (address && address_family_is_ip(address->sa_family)) {
		struct endpoint endpoint = endpoint_of(address);

		g_hash_table_add(sockets->hosts, g_strdup(endpoint.host));
	}
}

/* The last address of a subnet, unless that has only one or two. */
static void add_broadcast(struct sockets *sockets, const struct ifaddrs *interface)
{
	struct sockaddr_in last = *(const struct sockaddr_in *)(const void *)interface->ifa_addr;
	const struct sockaddr_in *mask = (const void *)interface->ifa_netmask;

	last.sin_addr.s_addr |= ~mask->sin_addr.s_addr;
	if (ntohl(~mask->sin_addr.s_addr) > 1)
		add_host(sockets, (const void *)&last);
}

struct sockets *sockets_new(void)
{
	struct sockets *sockets = g_new(struct sockets, 1);
	struct ifaddrs *all;

	*sockets = (struct sockets){ g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
				     g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
				     g_hash_table_new_full(NULL, NULL, NULL, g_free),
				     g_tree_new_full(order_keys, NULL, g_free, NULL),
				     .datagrams = offences_new_pending() };
	if (getifaddrs(&all))
		return sockets;
	for (const struct ifaddrs *each = all; each; each = each->ifa_next) {
		add_host(sockets, each->ifa_addr);
		if (each->ifa_addr && each->ifa_addr->sa_family == AF_INET)
			add_broadcast(sockets, each);
	}
	freeifaddrs(all);
	return sockets;
}

void sockets_free(struct sockets *sockets)
{
	g_hash_table_unref(sockets->hosts);
	g_hash_table_unref(sockets->own);
	g_hash_table_unref(sockets->families);
	g_tree_unref(sockets->remote);
	g_tree_unref(sockets->datagrams);
	offence_free(sockets->taken);
	g_free(sockets);
}

/* As an entry of allow_sockets: a path, or @ and an abstract name. NULL if it has no name. */
static char *unix_name(const struct address *address)
{
	const struct sockaddr_un *named = (const void *)&address->bytes;
	size_t start = offsetof(struct sockaddr_un, sun_path);
	size_t size = MIN(address->size, sizeof(*named));

	if (size <= start)
		return NULL;
	if (*named->sun_path)
		return g_strndup(named->sun_path, size - start);

	GString *name = g_string_new("@");
	for (size_t i = 1; i < size - start; i++)
		g_string_append_c(name, named->sun_path[i] ?: '@');
	return g_string_free(name, false);
}

/* The same with a path resolved, or NULL if that lies in the run's own namespaces. */
static char *resolve_unix_name(const struct judgement *judgement, const char *name)
{
	const struct event *event = judgement->event;
	const struct scope *scope = judgement->scope;

	if (*name == '@')
		return owned_network(scope->owned, event) ? NULL : g_strdup(name);

	g_autofree char *path =
		event->address.size
			? links_resolve(scope->links, event->process.pid, event->places, true, NULL)
			: NULL;
	if (!path || !*path)
		return g_strdup(name);
	return mounts_locate(scope->mounts, event, &path) == REACH_RUN ? NULL
								       : g_steal_pointer(&path);
}

static char *port_key(const struct event *event, const char *host, unsigned port)
{
	return g_strdup_printf("%u %d %s:%u", event->descriptor.network, event->descriptor.type,
			       host, port);
}

static void learn_port(struct sockets *sockets, const struct event *event,
		       const struct address *address)
{
	struct endpoint own = endpoint_of((const void *)&address->bytes);

	g_hash_table_add(sockets->own, port_key(event, own.host, own.port));
}

/* A listener on every address of IPv6 takes IPv4 too, but not the other way round. */
static bool owns_port(const struct sockets *sockets, const struct event *event, struct endpoint to)
{
	const char *const hosts[] = { to.host, "[::]", to.six ? NULL : "0.0.0.0", NULL };

	for (const char *const *host = hosts; *host; host++) {
		g_autofree char *key = port_key(event, *host, to.port);

		if (g_hash_table_contains(sockets->own, key))
			return true;
	}
	return false;
}

static void learn_listener(struct sockets *sockets, const struct judgement *judgement)
{
	const struct event *event = judgement->event;
	const struct address *address =
		event->descriptor.local.size && event->address.bytes.ss_family != AF_UNIX
			? &event->descriptor.local
			: &event->address;

	if (address->size && address_family_is_ip(address->bytes.ss_family)) {
		learn_port(sockets, event, address);
	} else if (address->bytes.ss_family == AF_UNIX) {
		g_autofree char *name = unix_name(address) ?: unix_name(&event->descriptor.local);
		char *where = name ? resolve_unix_name(judgement, name) : NULL;

		if (where)
			g_hash_table_add(sockets->own, where);
	}
}

static bool is_allowed(const struct policy *policy, const char *name)
{
	const struct node *harmless = effects_section("sockets");

	for (unsigned i = 0; i < node_length(harmless); i++) {
		const char *glob = node_item(harmless, i)->text;

		/* A port is no match for the end of a name. */
		if ((*glob == '*') == !strchr("/@", *name) && !fnmatch(glob, name, FNM_PATHNAME))
			return true;
	}
	return allowances_has_socket(policy, name);
}

/* NULL if the run may talk to it. */
static struct offence *talk_to(const struct judgement *judgement, const char *name,
			       const char *alias)
{
	const struct policy *policy = judgement->scope->policy;

	if (judgement->only_reads || is_allowed(policy, name) ||
	    (alias && is_allowed(policy, alias)))
		return NULL;

	g_autofree char *what = g_strdup_printf("talk to the local daemon at %s", name);
	return offence_as_unsure(
		offence_new(what, finding_fix("allow_sockets", name), judgement->event));
}

static void note_daemon(const struct judgement *judgement, struct offence *offence)
{
	if (offence)
		offences_take_at(judgement->offences, offence, judgement->event);
}

static void judge_unix(struct sockets *sockets, const struct judgement *judgement,
		       const struct address *address)
{
	g_autofree char *name = unix_name(address);
	g_autofree char *where = name ? resolve_unix_name(judgement, name) : NULL;

	if (where && !g_hash_table_contains(sockets->own, where))
		note_daemon(judgement, talk_to(judgement, where, name));
	else
		sockets->untaken += judgement->effect->kind == EFFECT_CONNECT;
}

/* Whoever connects to a UNIX socket can hand the run a file that is open for writing. */
static void judge_accept(struct sockets *sockets, const struct judgement *judgement)
{
	g_autofree char *name = judgement->event->descriptor.family == AF_UNIX
					? unix_name(&judgement->event->descriptor.local)
					: NULL;
	g_autofree char *whole =
		name && *name != '@' ? g_canonicalize_filename(name, NULL) : g_strdup(name);

	if (!name || allowances_has_socket(judgement->scope->policy, whole))
		return;

	g_autofree char *what =
		g_strdup_printf("take a connection at %s from outside the run", name);
	sockets->untaken--;
	offence_free(sockets->taken);
	sockets->taken = offence_new(what, finding_fix("allow_sockets", whole), judgement->event);
}

void sockets_finish(struct sockets *sockets, struct offences *offences)
{
	offences_take_all(offences, sockets->datagrams);
	if (sockets->untaken < 0)
		offences_take(offences, offence_as_unsure(g_steal_pointer(&sockets->taken)));
}

static void judge_receive(const struct judgement *judgement)
{
	const struct event *event = judgement->event;

	if (event->descriptor.family == AF_UNIX &&
	    inherited_has_socket(judgement->scope->inherited, event))
		judgement_give(
			judgement, REACH_UNKNOWN, event->call,
			"take a message, which may carry a descriptor, from an inherited socket");
}

/* Its first datagram gives a socket its port, and the answer may be seen before that. */
static void learn_sender(struct sockets *sockets, const struct event *event)
{
	struct endpoint from = endpoint_of((const void *)&event->descriptor.local.bytes);
	g_autofree char *port = port_key(event, "", from.port);

	learn_port(sockets, event, &event->descriptor.local);
	g_tree_remove(sockets->datagrams, port);
}

static void judge_ip(struct sockets *sockets, const struct judgement *judgement,
		     const struct address *address)
{
	const struct event *event = judgement->event;
	const struct descriptor *socket = &event->descriptor;
	struct endpoint to = endpoint_of((const void *)&address->bytes);
	struct endpoint from = endpoint_of((const void *)&socket->local.bytes);
	g_autofree char *name = g_strdup_printf("%s:%u", to.host, to.port);
	/* A connection to one of a network's own addresses comes from that address. */
	bool same_network = to.any || to.loopback || to.multicast ||
			    (socket->local.size && g_str_equal(to.host, from.host));
	/* No daemon is behind these: the kernel answers a ping itself. */
	bool portless = socket->type == SOCK_RAW || socket->protocol == IPPROTO_ICMP ||
			socket->protocol == IPPROTO_ICMPV6;

	/* It sends nothing. libc does so to learn which address is the nearest. */
	if (judgement->effect->kind == EFFECT_CONNECT && socket->type == SOCK_DGRAM)
		return;
	if (socket->type == SOCK_DGRAM && socket->local.size && !portless)
		learn_sender(sockets, event);
	if (!same_network && !g_hash_table_contains(sockets->hosts, to.host)) {
		g_tree_insert(sockets->remote, g_strdup(portless ? to.host : name), NULL);
		return;
	}

	if (portless ||
	    (socket->refused && judgement->effect->kind == EFFECT_CONNECT && event->error) ||
	    (same_network && owned_network(judgement->scope->owned, event)) ||
	    owns_port(sockets, event, to))
		return;

	g_autofree char *alias =
		to.any || to.loopback ? g_strdup_printf("localhost:%u", to.port) : NULL;
	struct offence *offence = talk_to(judgement, name, alias);
	if (offence && socket->type == SOCK_DGRAM)
		g_tree_insert(sockets->datagrams, port_key(event, "", to.port), offence);
	else
		note_daemon(judgement, offence);
}

/* With these, a connection may yet come about. */
static bool went_out(int error)
{
	return !error || error == EINPROGRESS || error == EINTR;
}

bool sockets_judge(struct sockets *sockets, const struct judgement *judgement)
{
	const struct event *event = judgement->event;
	const struct descriptor *socket = &event->descriptor;
	enum effect_kind kind = judgement->effect->kind;
	const struct address *address =
		event->address.size || kind != EFFECT_SEND ? &event->address : &socket->peer;

	if (kind == EFFECT_SEND && socket->family == AF_NETLINK)
		return netlink_judge(judgement, sockets->families);
	if (!judgement->offences || !went_out(event->error))
		return false;
	if (kind == EFFECT_LISTEN)
		learn_listener(sockets, judgement);
	else if (kind == EFFECT_ACCEPT)
		judge_accept(sockets, judgement);
	else if (kind == EFFECT_RECEIVE)
		judge_receive(judgement);
	else if (address->size && address->bytes.ss_family == AF_UNIX)
		judge_unix(sockets, judgement, address);
	else if (address->size && address_family_is_ip(address->bytes.ss_family))
		judge_ip(sockets, judgement, address);
	else if (kind == EFFECT_CONNECT ? !address->size : socket->kind == DESCRIPTOR_UNKNOWN)
		offences_doubt(judgement->offences, event, "where it went is not known%s",
			       judgement->scope->owner ? "" : "; record with strace -f -y");
	else if (address->bytes.ss_family == AF_NETLINK && kind == EFFECT_SEND)
		offences_doubt(judgement->offences, event, "its kind of netlink is not known");
	return false;
}

char *sockets_remote(const struct sockets *sockets)
{
	GString *text = g_string_new(NULL);
	int count = 0;

	for (GTreeNode *node = g_tree_node_first(sockets->remote);
	     node && count++ < MOST_REMOTE_LISTED; node = g_tree_node_next(node))
		g_string_append_printf(text, "%s%s", text->len ? ", " : "",
				       (const char *)g_tree_node_key(node));
	if (count > MOST_REMOTE_LISTED)
		g_string_append_printf(text, " and %d more",
				       g_tree_nnodes(sockets->remote) - MOST_REMOTE_LISTED);
	return g_string_free(text, !count);
}
