#include "trace/reader/socket_info.h"

#include "base/autoclose.h"
#include "trace/process/proc.h"
#include "trace/reader/net_tables.h"
#include "trace/reader/unix_diag.h"

#include <linux/sockios.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/ioctl.h>
#include <sys/pidfd.h>
#include <sys/stat.h>

/* Nothing tells us when a socket is closed, so all are forgotten when there are so many. */
#define MOST_REMEMBERED (1 << 16)

struct socket_info {
	GHashTable *made; /* struct descriptor, by inode */
	bool can_copy;    /* it has worked once */
	uint64_t own_cookie;
	uint32_t own_network;
};

static int read_option(int socket, int name)
{
	int value = 0;

	getsockopt(socket, SOL_SOCKET, name, &value, &(socklen_t){ sizeof(value) });
	return value;
}

static uint64_t read_network_cookie(int socket)
{
	uint64_t cookie = 0;

	getsockopt(socket, SOL_SOCKET, SO_NETNS_COOKIE, &cookie, &(socklen_t){ sizeof(cookie) });
	return cookie;
}

struct socket_info *socket_info_new(void)
{
	struct socket_info *sockets = g_new0(struct socket_info, 1);
	autoclose int own = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0);

	sockets->made = g_hash_table_new_full(NULL, NULL, NULL, g_free);
	sockets->own_cookie = read_network_cookie(own);
	sockets->own_network = proc_namespace(getpid(), NAMESPACE_NET);
	return sockets;
}

void socket_info_free(struct socket_info *sockets)
{
	g_hash_table_unref(sockets->made);
	g_free(sockets);
}

static uint64_t inode_of(int fd)
{
	struct stat file;

	return fstat(fd, &file) ? 0 : file.st_ino;
}

/* It comes from the first thread, which may have other descriptors than the caller. */
static int copy_socket(struct socket_info *sockets, struct caller *caller, int fd, uint64_t inode)
{
	autoclose int process = pidfd_open(caller_process(caller)->pid, 0);
	int copy = pidfd_getfd(process, fd, 0);

	if (copy >= 0 && inode_of(copy) != inode)
		close_fd(&copy);
	sockets->can_copy |= copy >= 0;
	return copy;
}

bool socket_info_identify(struct socket_info *sockets, struct caller *caller, int fd,
			  struct descriptor *socket)
{
	const struct descriptor *made =
		g_hash_table_lookup(sockets->made, GSIZE_TO_POINTER(socket->inode));

	if (made) {
		*socket = *made;
		return true;
	}

	autoclose int copy = copy_socket(sockets, caller, fd, socket->inode);
	if (copy < 0) {
		g_autofree char *link = proc_descriptor_link(caller->tid, fd);

		return net_tables_identify(caller->tid, link, socket);
	}
	socket->family = read_option(copy, SO_DOMAIN);
	socket->type = read_option(copy, SO_TYPE);
	socket->protocol = read_option(copy, SO_PROTOCOL);
	return true;
}

/* Only who has CAP_NET_ADMIN there may ask for the namespace itself. */
static uint32_t read_network(const struct socket_info *sockets, struct caller *caller, int copy)
{
	uint64_t cookie = read_network_cookie(copy);

	if (cookie && cookie == sockets->own_cookie)
		return sockets->own_network;

	autoclose int network = ioctl(copy, SIOCGSKNS);
	if (network >= 0)
		return inode_of(network);

	uint32_t callers = caller_namespace(caller, NAMESPACE_NET);
	return cookie && callers == sockets->own_network ? 0 : callers;
}

static void read_addresses(int copy, struct descriptor *socket)
{
	struct address *local = &socket->local, *peer = &socket->peer;

	local->size = peer->size = sizeof(local->bytes);
	if (getsockname(copy, (struct sockaddr *)&local->bytes, &local->size))
		local->size = 0;
	/* Unlike getpeername(), SO_PEERNAME answers after a reset. It wants the exact size. */
	if (socket->family != AF_UNIX)
		peer->size = local->size;
	if (socket->family == AF_UNIX
		    ? getpeername(copy, (struct sockaddr *)&peer->bytes, &peer->size)
		    : getsockopt(copy, SOL_SOCKET, SO_PEERNAME, &peer->bytes, &peer->size))
		peer->size = 0;
}

static bool is_closed(int copy)
{
	struct tcp_info info = { 0 };

	getsockopt(copy, IPPROTO_TCP, TCP_INFO, &info, &(socklen_t){ sizeof(info) });
	return info.tcpi_state == TCP_CLOSE;
}

void socket_info_describe(struct socket_info *sockets, struct caller *caller, int fd,
			  struct descriptor *socket)
{
	autoclose int copy = copy_socket(sockets, caller, fd, socket->inode);
	bool is_ip = address_family_is_ip(socket->family);
	bool is_tcp = is_ip && socket->protocol == IPPROTO_TCP;

	if (copy >= 0) {
		socket->network = read_network(sockets, caller, copy);
		socket->refused = is_tcp && is_closed(copy);
		if (is_ip || socket->family == AF_UNIX)
			read_addresses(copy, socket);
		return;
	}

	uint32_t callers = caller_namespace(caller, NAMESPACE_NET);
	bool listed = net_tables_look_up(caller->tid, socket);
	if (listed)
		socket->network = callers;
	if (socket->family == AF_UNIX && socket->peer.size == sizeof(sa_family_t))
		unix_diag_name_peer(socket->inode, &socket->peer);
	/* The table leaves out closed sockets, and those of other namespaces. */
	socket->refused = is_tcp && !listed && callers && socket->network == callers;
}

/* What the kernel picks when it is given none. */
static int default_protocol(int family, int type)
{
	if (!address_family_is_ip(family))
		return 0;
	return type == SOCK_STREAM ? IPPROTO_TCP : type == SOCK_DGRAM ? IPPROTO_UDP : 0;
}

void socket_info_note_made(struct socket_info *sockets, struct caller *caller, int fd,
			   const uint64_t arguments[3])
{
	if (sockets->can_copy)
		return;

	g_autofree char *link = proc_descriptor_link(caller->tid, fd);
	struct stat file;
	if (stat(link, &file))
		return;

	autoclose int copy = copy_socket(sockets, caller, fd, file.st_ino);
	if (copy >= 0)
		return;

	int family = arguments[0], type = arguments[1] & ~(SOCK_CLOEXEC | SOCK_NONBLOCK);
	struct descriptor made = {
		.kind = DESCRIPTOR_SOCKET,
		.inode = file.st_ino,
		.family = family,
		.type = type,
		.protocol = (int)arguments[2] ? (int)arguments[2] : default_protocol(family, type),
		.network = caller_namespace(caller, NAMESPACE_NET),
	};
	if (g_hash_table_size(sockets->made) == MOST_REMEMBERED)
		g_hash_table_remove_all(sockets->made);
	g_hash_table_insert(sockets->made, GSIZE_TO_POINTER(made.inode),
			    g_memdup2(&made, sizeof(made)));
}

void socket_info_note_peer(struct socket_info *sockets, uint64_t inode, const struct address *peer)
{
	struct descriptor *made = g_hash_table_lookup(sockets->made, GSIZE_TO_POINTER(inode));

	if (made && made->family == AF_UNIX)
		made->peer = *peer;
}
