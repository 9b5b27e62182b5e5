#include "guest/pseudo/bluetooth/peer/bt_rfcomm.h"

#include <string.h>

#define BT_RFCOMM_DISC 0x53
#define BT_RFCOMM_UA 0x73
#define BT_RFCOMM_UIH 0xef
#define BT_RFCOMM_POLL 0x10

/* Types of control message. An answer has them without BT_RFCOMM_COMMAND. */
#define BT_RFCOMM_COMMAND 2
#define BT_RFCOMM_PN 0x83
#define BT_RFCOMM_MSC 0xe3

bool bt_rfcomm_send(struct bt_link *link, uint8_t dlci, uint8_t control, const uint8_t *body,
		    size_t size)
{
	const bool is_uih = (control & ~BT_RFCOMM_POLL) == BT_RFCOMM_UIH;
	const bool is_long = size > 127;
	const bool is_command = is_uih || control == BT_RFCOMM_SABM || control == BT_RFCOMM_DISC;
	uint8_t frame[BT_MOST_DATA + 5] = {
		dlci << 2 | (is_command != link->kernel_began_rfcomm) << 1 | 1, control
	};
	const struct bt_channel *channel = link->channels;
	uint8_t crc = 0xff;

	while (channel->psm != BT_RFCOMM_PSM)
		if (++channel == link->channels + 8)
			return false;
	memcpy(frame + 3 + is_long, body, size);
	size = bt_alter(BT_RFCOMM, is_uih && !dlci && size ? body[0] : control, frame + 3 + is_long,
			size);
	frame[2] = size << 1 | !is_long;
	if (is_long)
		frame[3] = size >> 7;
	for (int bit = 0; bit < (is_uih ? 16 : 24); bit++)
		crc = crc >> 1 ^ ((crc ^ frame[bit / 8] >> bit % 8) & 1) * 0xe0;
	frame[3 + is_long + size] = ~crc;
	bt_frame(link, channel->cid, frame, 4 + is_long + size);
	return true;
}

void bt_rfcomm_negotiate(struct bt_link *link, uint8_t dlci, bool offers)
{
	const uint8_t type = BT_RFCOMM_PN ^ (offers ? 0 : BT_RFCOMM_COMMAND);
	const uint8_t flow = bt.peer & BT_PEER_NO_CREDITS ? 0 : offers ? 0xf0 : 0xe0;

	bt_rfcomm_send(link, 0, BT_RFCOMM_UIH,
		       BT_BYTES(type, 8 << 1 | 1, dlci, flow, 7, 0, BT_16(200), 0, 3));
}

static void bt_rfcomm_answer(struct bt_link *link, const uint8_t *message)
{
	uint8_t answer[16];
	size_t size = 2 + (message[1] >> 1) % 15;

	memcpy(answer, message, size);
	answer[0] &= ~BT_RFCOMM_COMMAND;
	if (message[0] == BT_RFCOMM_PN)
		bt_rfcomm_negotiate(link, message[2], false);
	else
		bt_rfcomm_send(link, 0, BT_RFCOMM_UIH, answer, size);
	/* The kernel sends no data until it has our modem status too. */
	if (message[0] == BT_RFCOMM_MSC)
		bt_rfcomm_send(link, 0, BT_RFCOMM_UIH,
			       BT_BYTES(BT_RFCOMM_MSC, 5, message[2], 0x8d));
}

void bt_rfcomm_receive(struct bt_link *link, const uint8_t *frame)
{
	const uint8_t dlci = frame[0] >> 2, control = frame[1];

	if (control == BT_RFCOMM_SABM && !dlci)
		link->kernel_began_rfcomm = true;
	if (control == BT_RFCOMM_SABM || control == BT_RFCOMM_DISC)
		bt_rfcomm_send(link, dlci, BT_RFCOMM_UA, frame, 0);
	else if (control == BT_RFCOMM_UIH && !dlci && frame[3] & BT_RFCOMM_COMMAND)
		bt_rfcomm_answer(link, frame + 3);
	else if (control == BT_RFCOMM_UIH && dlci &&
		 !(bt.peer & (BT_PEER_NO_ACKS | BT_PEER_NO_CREDITS)))
		bt_rfcomm_send(link, dlci, BT_RFCOMM_UIH | BT_RFCOMM_POLL, BT_BYTES(1));
}
