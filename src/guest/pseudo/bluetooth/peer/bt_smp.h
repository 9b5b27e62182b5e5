/* The peer's Security Manager: legacy pairing and Secure Connections, in either role. */
#pragma once
#include "guest/pseudo/bluetooth/packets/bt_packets.h"

/* Pairs, or asks the kernel to if it is the central. */
void bt_smp_begin(struct bt_link *link);

void bt_smp_receive(struct bt_link *link, const uint8_t *pdu);

/* Hands out the keys that a running pairing agreed on, once the link is encrypted. */
void bt_smp_distribute(struct bt_link *link);
