#include "guest/pseudo/bluetooth/peer/bt_l2cap.h"

#include "guest/pseudo/bluetooth/peer/bt_rfcomm.h"
#include "guest/pseudo/bluetooth/peer/bt_smp.h"

#include <string.h>

/* The requests. The code of each one's response is the next number. */
enum {
	BT_L2CAP_CONNECT = 0x02,
	BT_L2CAP_CONFIGURE = 0x04,
	BT_L2CAP_DISCONNECT = 0x06,
	BT_L2CAP_ECHO = 0x08,
	BT_L2CAP_INFO = 0x0a,
	BT_L2CAP_UPDATE = 0x12,
	BT_L2CAP_LE_CONNECT = 0x14,
	BT_L2CAP_CREDITS = 0x16,
	BT_L2CAP_ECRED_CONNECT = 0x17,
	BT_L2CAP_RECONFIGURE = 0x19,
};

#define BT_L2CAP_ERTM 3
#define BT_L2CAP_FIRST_CID 0x40

/* Our MTU, our largest frame and the first credits. They are small, so that data gets segmented. */
#define BT_L2CAP_LIMITS BT_16(672), BT_16(100), BT_16(4)

static void bt_signal(const struct bt_link *link, uint8_t code, uint8_t identifier,
		      const uint8_t *body, size_t size)
{
	uint8_t command[4 + sizeof(link->frame)] = { code, identifier };

	memcpy(command + 4, body, size);
	command[2] = bt_alter(BT_SIGNAL, code, command + 4, size);
	bt_frame(link, link->is_le ? 5 : 1, command, 4 + command[2]);
}

/* Both ends take the lowest free number, so they mostly have the same. */
static uint16_t bt_add_channel(struct bt_link *link, uint16_t psm, uint16_t cid)
{
	int i = 0;

	while (i < 7 && link->channels[i].psm)
		i++;
	link->newest = &link->channels[i];
	*link->newest = (struct bt_channel){ .psm = psm, .own_cid = BT_L2CAP_FIRST_CID + i };
	link->newest->cid = cid ?: link->newest->own_cid;
	return link->newest->own_cid;
}

static void bt_update_channel(struct bt_link *link, unsigned own_cid, uint16_t cid, bool is_gone)
{
	struct bt_channel *channel = bt_channel_of(link, own_cid);

	if (channel && cid)
		channel->cid = cid;
	if (channel && is_gone)
		channel->psm = 0;
}

/* A request's identifier is its first channel, since the responses of LE do not name that. */
void bt_l2cap_connect(struct bt_link *link, uint16_t psm, unsigned count)
{
	const uint16_t cid = bt_add_channel(link, psm, 0);
	uint8_t request[18] = { BT_16(psm), BT_L2CAP_LIMITS, cid };

	for (unsigned i = 1; i < count && i < 5; i++)
		request[8 + 2 * i] = bt_add_channel(link, psm, 0);
	if (!link->is_le)
		bt_signal(link, BT_L2CAP_CONNECT, cid, BT_BYTES(BT_16(psm), BT_16(cid)));
	else if (!count)
		bt_signal(link, BT_L2CAP_LE_CONNECT, cid,
			  BT_BYTES(BT_16(psm), BT_16(cid), BT_L2CAP_LIMITS));
	else
		bt_signal(link, BT_L2CAP_ECRED_CONNECT, cid, request,
			  8 + 2 * (count < 5 ? count : 5));
}

/* Accepts the kernel's options, and asks for the same mode in the other direction. */
static void bt_configure(struct bt_link *link, const uint8_t *body, size_t size)
{
	struct bt_channel *channel = bt_channel_of(link, BT_AT(body));

	if (!channel || size < 4)
		return;

	uint8_t response[sizeof(link->frame)] = { BT_16(channel->cid) };
	uint8_t request[sizeof(link->frame)] = { BT_16(channel->cid), 0, 0, 1, 2, BT_16(672) };
	size_t used = 8;

	channel->has_fcs = true;
	for (const uint8_t *option = body + 4; option + 2 + option[1] <= body + size;
	     option += 2 + option[1]) {
		channel->is_extended |= option[0] == 7;
		if (option[0] != 4 && option[0] != 5)
			continue;
		memcpy(request + used, option, 2 + option[1]);
		if (option[0] == 5)
			channel->has_fcs = option[2];
		else if ((channel->mode = option[2]))
			memcpy(request + used + 9, BT_BYTES(BT_16(100)));
		used += 2 + option[1];
	}
	memcpy(response + 6, request + 8, used - 8);
	bt_signal(link, BT_L2CAP_CONFIGURE + 1, link->identifier, response, used - 2);
	bt_signal(link, BT_L2CAP_CONFIGURE, 0x80, request, used);
}

static void bt_accept_enhanced(struct bt_link *link, const uint8_t *body, size_t size)
{
	uint8_t response[sizeof(link->frame)] = { BT_L2CAP_LIMITS };

	for (size_t at = 8; at < size; at += 2)
		response[at] = bt_add_channel(link, BT_AT(body), BT_AT(body + at));
	bt_signal(link, BT_L2CAP_ECRED_CONNECT + 1, link->identifier, response, size);
}

static void bt_signal_receive(struct bt_link *link, const uint8_t *command)
{
	const uint8_t code = command[0], id = command[1], *body = command + 4;
	const size_t size = command[2] < 64 ? command[2] : 64;
	const unsigned features = bt.peer & BT_PEER_EXTENDED ? 0x1f8 : 0xb8;
	uint16_t cid;

	if (code != BT_L2CAP_CREDITS && code % 2 == (code > BT_L2CAP_CREDITS))
		link->identifier = id;
	switch (code) {
	case BT_L2CAP_CONNECT:
		cid = bt_add_channel(link, BT_AT(body), BT_AT(body + 2));
		bt_signal(link, code + 1, id, BT_PADDED(8, BT_16(cid), body[2], body[3]));
		break;
	case BT_L2CAP_CONNECT + 1:
		bt_update_channel(link, BT_AT(body + 2), BT_AT(body), body[4] > 1);
		break;
	case BT_L2CAP_CONFIGURE:
		bt_configure(link, body, size);
		break;
	case BT_L2CAP_DISCONNECT:
		bt_update_channel(link, BT_AT(body), 0, true);
		bt_signal(link, code + 1, id, body, 4);
		break;
	case BT_L2CAP_DISCONNECT + 1:
		bt_update_channel(link, BT_AT(body + 2), 0, true);
		break;
	case BT_L2CAP_INFO:
		bt_signal(link, code + 1, id,
			  (uint8_t[12]){ body[0], 0, 0, 0, BT_16(body[0] == 2 ? features : 0x86) },
			  body[0] == 2 ? 8 : 12);
		break;
	case BT_L2CAP_ECHO:
	case BT_L2CAP_UPDATE:
	case BT_L2CAP_RECONFIGURE:
		bt_signal(link, code + 1, id, BT_PADDED(2, 0));
		break;
	case BT_L2CAP_LE_CONNECT:
		cid = bt_add_channel(link, BT_AT(body), BT_AT(body + 2));
		bt_signal(link, code + 1, id, BT_PADDED(10, BT_16(cid), BT_L2CAP_LIMITS));
		break;
	case BT_L2CAP_LE_CONNECT + 1:
		bt_update_channel(link, id, BT_AT(body), body[8]);
		break;
	case BT_L2CAP_ECRED_CONNECT:
		bt_accept_enhanced(link, body, size);
		break;
	case BT_L2CAP_ECRED_CONNECT + 1:
		for (size_t at = 8; at < size; at += 2)
			bt_update_channel(link, id + (at - 8) / 2, BT_AT(body + at), !body[at]);
	}
}

/* Makes the control field absolute, and extended if the channel's are. Returns the new size. */
static size_t bt_number_frame(struct bt_channel *channel, uint8_t *frame, size_t size)
{
	const unsigned control = BT_AT(frame), ahead = control >> 1 & 63;
	const bool is_data = !(control & 1);
	const uint8_t sent = channel->sent + ((ahead ^ 32) - 32);
	const uint8_t received = channel->received - (control >> 8 & 63);

	channel->sent += is_data && !ahead;
	if (!channel->is_extended) {
		frame[0] = is_data ? (control & 0x80) | (sent & 63) << 1 : control;
		frame[1] = (frame[1] & 0xc0) | (received & 63);
		return size;
	}

	const uint32_t wide = (control & 1) | (control >> 6 & 2) | received << 2 |
			      (is_data ? control >> 14 | sent << 2 : control >> 2 & 7) << 16;

	memmove(frame + 2, frame, size);
	memcpy(frame, &wide, 4);
	return size + 2;
}

void bt_l2cap_send(struct bt_link *link, unsigned cid, uint8_t frame[BT_MOST_DATA + 4], size_t size)
{
	struct bt_channel *channel = cid ? bt_channel_of(link, cid) : link->newest;

	if ((cid == 1 || cid == 5) && size > 1 && !frame[1])
		frame[1] = link->identifier;
	if (channel)
		cid = channel->cid;
	if (channel && channel->mode >= BT_L2CAP_ERTM && size >= 2) {
		size = bt_number_frame(channel, frame, size);

		const uint8_t header[] = { BT_16(size + 2), BT_16(cid) };
		uint16_t crc = 0;

		for (size_t i = 0; i < 4 + size; i++) {
			crc ^= i < 4 ? header[i] : frame[i - 4];
			for (int bit = 0; bit < 8; bit++)
				crc = crc >> 1 ^ (crc & 1) * 0xa001;
		}
		memcpy(frame + size, &crc, 2);
		size += channel->has_fcs ? 2 : 0;
	}
	bt_frame(link, cid, frame, size);
}

static void bt_ertm_receive(struct bt_link *link, struct bt_channel *channel, const uint8_t *frame)
{
	const bool is_data = !(frame[0] & 1), wide = channel->is_extended;
	const uint8_t number = wide ? BT_AT(frame + 2) >> 2 : frame[0] >> 1;
	const uint8_t kind = wide ? frame[2] : frame[0] >> 2;
	const bool polls = !is_data && kind & 4;

	if (is_data && (number & 63) == (channel->received & 63))
		channel->received++;
	/* A selective reject names one frame. All others say which is due next. */
	if (is_data || (kind & 3) != 3)
		channel->sent = wide ? BT_AT(frame) >> 2 : frame[1] & 63;
	if ((is_data || polls) && !(bt.peer & BT_PEER_NO_ACKS))
		bt_l2cap_send(link, channel->own_cid, (uint8_t[BT_MOST_DATA + 4]){ 1 | polls << 7 },
			      2);
}

void bt_l2cap_receive(struct bt_link *link, const uint8_t *packet)
{
	if ((packet[1] & 0x30) != 0x10)
		link->frame_size = 0;
	for (int i = 0; i < BT_AT(packet + 2) && i < BT_MOST_DATA; i++, link->frame_size++)
		if (link->frame_size < sizeof(link->frame))
			link->frame[link->frame_size] = packet[4 + i];
	if (link->frame_size != BT_AT(link->frame) + 4u)
		return;

	const unsigned cid = BT_AT(link->frame + 2);
	const uint8_t *body = link->frame + 4;
	struct bt_channel *channel = bt_channel_of(link, cid);

	if (cid == 1 || cid == 5)
		bt_signal_receive(link, body);
	else if (cid == 6 || cid == 7)
		bt_smp_receive(link, body);
	else if (channel && link->is_le && !(bt.peer & BT_PEER_NO_ACKS))
		bt_signal(link, BT_L2CAP_CREDITS, 0x80, BT_BYTES(BT_16(cid), BT_16(1)));
	else if (channel && channel->mode == BT_L2CAP_ERTM)
		bt_ertm_receive(link, channel, body);
	else if (channel && channel->psm == BT_RFCOMM_PSM && !link->is_le)
		bt_rfcomm_receive(link, body);
}
