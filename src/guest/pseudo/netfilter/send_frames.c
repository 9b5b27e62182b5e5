#include "guest/pseudo/at_end.h"
#include "guest/pseudo/netfilter/held_packets.h"
#include "guest/pseudo/pseudo.h"

#include <sys/socket.h>
#include <time.h>

#include <linux/if_ether.h>
#include <linux/if_packet.h>

#define FRAMES_MAX_COUNT 64
#define FRAMES_TXTIME 61 /* SO_TXTIME, since Linux 4.19 */

/* A @delay, in microseconds, asks for the frame to leave that much later. */
static ssize_t frames_send_one(int fd, struct sockaddr_ll *link, struct iovec *frame, long delay)
{
	uint64_t control[CMSG_SPACE(sizeof(uint64_t)) / sizeof(uint64_t)];
	struct msghdr message = { link, sizeof(*link), frame, 1, control, 0, 0 };
	struct timespec now;

	if (delay && !clock_gettime(CLOCK_TAI, &now)) {
		memcpy(control, &(struct cmsghdr){ sizeof(control), SOL_SOCKET, FRAMES_TXTIME },
		       sizeof(struct cmsghdr));
		control[CMSG_LEN(0) / sizeof(uint64_t)] =
			now.tv_sec * 1000000000ull + now.tv_nsec + delay * 1000ull;
		message.msg_controllen = sizeof(control);
	}
	return sendmsg(fd, &message, MSG_DONTWAIT);
}

/*
 * send_frames(link, frame, size, count, priority, mark, counter, delay) sends a burst out of a
 * link. The byte at the offset @counter goes up by one in each frame, which can make each a flow of
 * its own. It returns how many the link's queueing discipline took.
 */
long send_frames(const long *args)
{
	const int priority = args[4], mark = args[5], clock[2] = { CLOCK_TAI };
	const size_t size = args[2], counter = args[6];
	uint8_t bytes[ETH_FRAME_LEN];
	long taken = 0;
	int error = 0;

	if (size < ETH_HLEN || size > sizeof(bytes)) {
		errno = EINVAL;
		return -1;
	}
	if (pseudo_read(bytes, args[1], size))
		return -1;

	int fd = socket(AF_PACKET, SOCK_RAW, 0);
	if (fd < 0)
		return -1;
	pseudo_at_end(held_packets_drop);
	setsockopt(fd, SOL_SOCKET, SO_PRIORITY, &priority, sizeof(priority));
	setsockopt(fd, SOL_SOCKET, SO_MARK, &mark, sizeof(mark));
	if (args[7])
		setsockopt(fd, SOL_SOCKET, FRAMES_TXTIME, clock, sizeof(clock));

	struct sockaddr_ll link = { .sll_family = AF_PACKET, .sll_ifindex = args[0] };
	memcpy(&link.sll_protocol, bytes + ETH_HLEN - 2, sizeof(link.sll_protocol));
	for (long i = 0; i < args[3] && i < FRAMES_MAX_COUNT && !error; i++) {
		if (frames_send_one(fd, &link, &(struct iovec){ bytes, size }, args[7]) >= 0)
			taken++;
		else if (errno != ENOBUFS && errno != EAGAIN)
			error = errno;
		if (counter < size)
			bytes[counter]++;
	}
	close(fd);
	errno = error;
	return error ? -1 : taken;
}
