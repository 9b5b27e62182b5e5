/* The peer's L2CAP, which accepts every channel in the mode that the kernel wants. */
#pragma once
#include "guest/pseudo/bluetooth/packets/bt_packets.h"

/* Takes the kernel's ACL packet, from its handle on. */
void bt_l2cap_receive(struct bt_link *link, const uint8_t *packet);

/* Asks for a channel. Over LE, a @count other than 0 asks for so many enhanced ones. */
void bt_l2cap_connect(struct bt_link *link, uint16_t psm, unsigned count);

/*
 * Sends a frame, which it may change. @cid 0 is the newest channel. A signal with the identifier 0
 * gets that of the kernel's last request. In ERTM and streaming mode, the frame starts with a
 * standard control field whose sequence numbers count from those that are due, and it gets an FCS.
 */
void bt_l2cap_send(struct bt_link *link, unsigned cid, uint8_t frame[BT_MOST_DATA + 4],
		   size_t size);
