#include "guest/pseudo/bluetooth/bluetooth_dial.h"
#include "guest/pseudo/bluetooth/controller/bt_controller.h"
#include "guest/pseudo/bluetooth/controller/bt_mgmt.h"

#include <poll.h>
#include <sys/socket.h>

struct bt_socket_option {
	uint32_t level, name;
	uint64_t value, size;
};

struct bt_endpoint {
	int type, protocol, size;
	uint8_t address[52];
};

/* The socket address of a service, at the controller or at the peer. */
static struct bt_endpoint bt_endpoint(long service, uint16_t number, bool at_peer, bool listens)
{
	const uint8_t is_le = service & 1;
	const uint16_t port = at_peer || listens ? number : 0;
	const uint8_t own[] = { BT_OWN_ADDRESS }, none[6] = { 0 };
	const uint8_t peer[] = { BT_PEER(is_le ? BT_LE_PEER : BT_CLASSIC_PEER) };
	const uint8_t *at = !at_peer ? own : service == BT_BROADCAST_STREAM ? none : peer;

	switch (service) {
	case BT_RFCOMM_LINK:
		return (struct bt_endpoint){ SOCK_STREAM, 3, 10, { BT_AF, 0, BT_48(at), port } };
	case BT_SCO_LINK:
		return (struct bt_endpoint){ SOCK_SEQPACKET, 2, 8, { BT_AF, 0, BT_48(at) } };
	case BT_CONNECTED_STREAM:
	case BT_BROADCAST_STREAM:
		/* A receiver also names the sender, its advertising set, and the first streams. */
		return (struct bt_endpoint){ SOCK_SEQPACKET,
					     8,
					     service == BT_BROADCAST_STREAM && listens ? 50 : 10,
					     { BT_AF, 0, BT_48(at), 1, BT_48(peer), 1, 1,
					       number + 1, 1, 2 } };
	case BT_ATT_CHANNEL:
		return (struct bt_endpoint){
			SOCK_SEQPACKET, 0, 14, { BT_AF, 0, 0, 0, BT_48(at), 4, 0, 1 }
		};
	default:
		return (struct bt_endpoint){
			SOCK_SEQPACKET, 0, 14, { BT_AF, 0, BT_16(port), BT_48(at), 0, 0, is_le }
		};
	}
}

static int bt_give_up(int fd, int error)
{
	close(fd);
	errno = error;
	return -1;
}

/* The socket may be left connecting, as a deferred one is. */
static int bt_connect_socket(int fd, const struct bt_endpoint *peer)
{
	int error = 0;

	if (connect(fd, (const struct sockaddr *)peer->address, peer->size) && errno != EINPROGRESS)
		return bt_give_up(fd, errno);
	bt_wait_for(fd, POLLOUT);
	getsockopt(fd, SOL_SOCKET, SO_ERROR, &error, &(socklen_t){ sizeof(error) });
	return error ? bt_give_up(fd, error) : fd;
}

static int bt_accept_socket(int listener, long service, long number)
{
	/* A real controller is never done with a broadcast before listen() has returned. */
	pthread_mutex_lock(&bt_lock);
	int failed = listen(listener, 5);

	pthread_mutex_unlock(&bt_lock);
	if (failed)
		return bt_give_up(listener, errno);
	if (service != BT_BROADCAST_STREAM && pseudo_call(bluetooth_dial, 0, service, number, 1))
		return bt_give_up(listener, errno);
	bt_wait_for(listener, POLLIN);

	int fd = accept4(listener, NULL, NULL, SOCK_NONBLOCK);

	/* The listener of a broadcast keeps the controller in step with it. */
	if (service != BT_BROADCAST_STREAM || fd < 0)
		bt_give_up(listener, errno);
	return fd;
}

/*
 * Takes (controller, service, number, whether the peer begins, options, count of options), and
 * returns a socket that is connected to the peer and does not block. Service and number are as for
 * bluetooth_dial(). The options are set in between bind() and the rest, and may fail.
 */
long bluetooth_socket(const long *args)
{
	const struct bt_endpoint own = bt_endpoint(args[1], args[2], false, args[3]);
	const struct bt_endpoint peer = bt_endpoint(args[1], args[2], true, args[3]);
	struct bt_socket_option options[8] = { 0 };
	const unsigned count = args[5] & 7;

	if (pseudo_read(options, args[4], count * sizeof(*options)) || !bt_enter())
		return -1;
	bt_leave();

	int fd = socket(BT_AF, own.type | SOCK_NONBLOCK, own.protocol);

	if (fd < 0)
		return -1;
	if (bind(fd, (const struct sockaddr *)own.address, own.size))
		return bt_give_up(fd, errno);
	if (args[1] == BT_CREDIT_CHANNEL || args[1] == BT_ENHANCED_CHANNELS)
		setsockopt(fd, 274 /* SOL_BLUETOOTH */, 15 /* BT_MODE */,
			   BT_BYTES(args[1] == BT_CREDIT_CHANNEL ? 3 : 4));
	for (unsigned i = 0; i < count; i++)
		setsockopt(fd, options[i].level, options[i].name, (const void *)options[i].value,
			   options[i].size);
	return args[3] ? bt_accept_socket(fd, args[1], args[2]) : bt_connect_socket(fd, &peer);
}
