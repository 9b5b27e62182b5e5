#include "guest/pseudo/pseudo.h"

#include <fcntl.h>
#include <linux/if_ether.h>
#include <linux/virtio_net.h>

#define RELAY_MOST_STEPS 32
#define RELAY_MOST_FRAMES 128

enum relay_action {
	RELAY_PASS,
	RELAY_DROP,
	RELAY_REPEAT,
	RELAY_DELAY,  /* until the others have passed */
	RELAY_RETURN, /* to its sender */
	RELAY_SET,    /* these three take an offset from the end of the IP header */
	RELAY_ADD,
	RELAY_CUT,
};

struct relay_step {
	uint8_t action, value;
	uint16_t offset;
};

struct relay_frame {
	struct virtio_net_hdr offload;
	uint8_t bytes[2048];
	long size;
	int to;
};

static unsigned relay_protocol(const struct relay_frame *frame)
{
	return frame->bytes[12] << 8 | frame->bytes[13];
}

/* The kernel sends these at times of its own, so they would shift the steps. */
static bool relay_is_background(const struct relay_frame *frame)
{
	return relay_protocol(frame) == ETH_P_ARP ||
	       (relay_protocol(frame) == ETH_P_IPV6 && frame->bytes[0] & 1);
}

static void relay_send(const struct relay_frame *frame)
{
	syscall(SYS_write, frame->to, frame, sizeof(frame->offload) + frame->size);
}

static void relay_damage(struct relay_frame *frame, const struct relay_step *step)
{
	const unsigned protocol = relay_protocol(frame);
	const long start = ETH_HLEN + (protocol == ETH_P_IP ? 20 : protocol == ETH_P_IPV6 ? 40 : 0);

	if (frame->size < start + 4)
		return;
	uint8_t *byte = &frame->bytes[start + step->offset % (frame->size - start)];
	if (step->action != RELAY_CUT) {
		*byte = step->value + (step->action == RELAY_ADD ? *byte : 0);
	} else if (byte - frame->bytes >= start + 4) {
		frame->size = byte - frame->bytes;
		/* IPv4's header has a checksum, so there the frame just ends early. */
		if (protocol == ETH_P_IPV6) {
			frame->bytes[ETH_HLEN + 4] = (frame->size - start) >> 8;
			frame->bytes[ETH_HLEN + 5] = frame->size - start;
		}
	}
	/* The receiver does not verify a checksum that is yet to be made. */
	if (start > ETH_HLEN && !(frame->offload.flags & VIRTIO_NET_HDR_F_NEEDS_CSUM))
		frame->offload = (struct virtio_net_hdr){ .flags = VIRTIO_NET_HDR_F_NEEDS_CSUM,
							  .csum_start = start,
							  .csum_offset = 2 };
}

/* Prefers the side whose @turn it is. */
static bool relay_receive(const long *taps, int turn, struct relay_frame *frame)
{
	for (int side = turn; side < turn + 2; side++) {
		frame->size =
			read(taps[side % 2], frame, sizeof(frame->offload) + sizeof(frame->bytes)) -
			(long)sizeof(frame->offload);
		frame->to = taps[(side + 1) % 2];
		if (frame->size >= ETH_HLEN)
			return true;
	}
	return false;
}

/*
 * Takes (near, far, steps, count), and carries frames between the two taps of create_peer until
 * both are quiet. Each step says what happens to the next frame. Returns the number of frames.
 */
long relay_frames(const long *args)
{
	struct relay_step steps[RELAY_MOST_STEPS + 1] = { 0 }, *step = steps;
	size_t count = (size_t)args[3] < RELAY_MOST_STEPS ? (size_t)args[3] : RELAY_MOST_STEPS;
	struct relay_frame frame, delayed = { .size = 0 };
	int frames = 0;

	if (pseudo_read(steps, args[2], count * sizeof(*steps)) || fcntl(args[0], F_GETFD) < 0 ||
	    fcntl(args[1], F_GETFD) < 0)
		return -1;
	for (; frames < RELAY_MOST_FRAMES; frames++) {
		if (!relay_receive(args, frames, &frame)) {
			if (!delayed.size)
				break;
			relay_send(&delayed);
			delayed.size = 0;
			continue;
		}
		const struct relay_step *now = step == steps + count || relay_is_background(&frame)
						       ? steps + count
						       : step++;

		if (now->action == RELAY_DELAY)
			delayed = frame;
		if (now->action == RELAY_DELAY || now->action == RELAY_DROP)
			continue;
		if (now->action == RELAY_REPEAT)
			relay_send(&frame);
		if (now->action == RELAY_RETURN)
			frame.to = frame.to == args[0] ? args[1] : args[0];
		if (now->action >= RELAY_SET)
			relay_damage(&frame, now);
		relay_send(&frame);
	}
	return frames;
}
