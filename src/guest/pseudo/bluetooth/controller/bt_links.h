/* The events that follow a command once it is answered: what the radio and the peers then do. */
#pragma once
#include "guest/pseudo/bluetooth/packets/bt_packets.h"

void bt_follow_command(unsigned opcode, const uint8_t *parameters);

/* The LE peers are heard, if the kernel is scanning. */
void bt_advertise(void);

/* @peer is the type of an address, and the address. */
void bt_connect_le(const uint8_t *peer, bool kernel_is_central);

/* The peer authenticates and encrypts a BR/EDR link, and pairs if the kernel has no key. */
void bt_authenticate(struct bt_link *link);
