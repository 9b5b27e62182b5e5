/* The peer's RFCOMM, which accepts every link. */
#pragma once
#include "guest/pseudo/bluetooth/packets/bt_packets.h"

#define BT_RFCOMM_PSM 3
#define BT_RFCOMM_SABM 0x3f

/* Adds the header and the checksum. Returns false if there is no channel for RFCOMM. */
bool bt_rfcomm_send(struct bt_link *link, uint8_t dlci, uint8_t control, const uint8_t *body,
		    size_t size);

/* Offers the parameters of a link, or accepts them. */
void bt_rfcomm_negotiate(struct bt_link *link, uint8_t dlci, bool offers);

void bt_rfcomm_receive(struct bt_link *link, const uint8_t *frame);
