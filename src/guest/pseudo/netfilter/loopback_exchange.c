#include "guest/pseudo/at_end.h"
#include "guest/pseudo/netfilter/held_packets.h"
#include "guest/pseudo/pseudo.h"

#include <netinet/in.h>
#include <sys/socket.h>

#define EXCHANGE_MAX_COUNT 16
#define EXCHANGE_UDP_SEGMENT 103 /* since Linux 4.18 */

union exchange_address {
	struct sockaddr any;
	struct sockaddr_in ip4;
	struct sockaddr_in6 ip6;
};

/* Closing resets a connection, which would otherwise keep the namespace while it tries to end. */
static int exchange_socket(const long *args)
{
	const int fd = socket(args[0], args[1] | SOCK_NONBLOCK, 0), priority = args[5];

	if (fd < 0)
		return -1;
	setsockopt(fd, SOL_SOCKET, SO_LINGER, &(struct linger){ 1, 0 }, sizeof(struct linger));
	setsockopt(fd, SOL_SOCKET, SO_PRIORITY, &priority, sizeof(priority));
	if (args[6])
		setsockopt(fd, IPPROTO_UDP, EXCHANGE_UDP_SEGMENT, &(int){ args[6] }, sizeof(int));
	return fd;
}

/* Nothing waits: on loopback a packet has arrived when its call returns, unless it was held. */
static long exchange_echo(int client, int server, size_t size, long count)
{
	static char data[16384];
	long echoed = 0;

	for (long i = 0; i < count && i < EXCHANGE_MAX_COUNT; i++) {
		union exchange_address from;
		socklen_t from_size = sizeof(from);

		send(client, data, size < sizeof(data) ? size : sizeof(data), MSG_NOSIGNAL);
		ssize_t got =
			recvfrom(server, data, sizeof(data), MSG_DONTWAIT, &from.any, &from_size);
		if (got > 0)
			sendto(server, data, got, MSG_NOSIGNAL | MSG_DONTWAIT, &from.any,
			       from_size);
		echoed += recv(client, data, sizeof(data), 0) > 0;
	}
	return echoed;
}

/*
 * loopback_exchange(domain, type, port, size, count, priority, segment) has a client send
 * @count messages to a server that echoes them. It returns how many came back.
 */
long loopback_exchange(const long *args)
{
	union exchange_address address = { .ip6 = { .sin6_family = args[0],
						    .sin6_port = htons(args[2]) } };

	if ((args[0] != AF_INET && args[0] != AF_INET6) ||
	    (args[1] != SOCK_STREAM && args[1] != SOCK_DGRAM)) {
		errno = EINVAL;
		return -1;
	}

	const int server = exchange_socket(args);
	if (server < 0)
		return -1;
	if (bind(server, &address.any, sizeof(address))) {
		close(server);
		return -1;
	}
	pseudo_at_end(held_packets_drop);
	listen(server, 1);

	/* The kernel takes the address of any host for its own. */
	const int client = exchange_socket(args);
	long echoed =
		connect(client, &address.any, sizeof(address)) && errno != EINPROGRESS ? -1 : 0;
	const int accepted = echoed ? -1 : accept(server, NULL, NULL);

	if (!echoed)
		echoed = exchange_echo(client, accepted < 0 ? server : accepted, args[3], args[4]);
	if (accepted >= 0) {
		shutdown(client, SHUT_WR);
		close(accepted);
	}
	close(client);
	close(server);
	return echoed;
}
