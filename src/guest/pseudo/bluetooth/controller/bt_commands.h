/* The controller's answers to HCI commands. */
#pragma once
#include "guest/pseudo/bluetooth/packets/bt_packets.h"

/* Gives the controller all that the kernel can use, but for what bt.options takes away. */
void bt_choose_features(void);

/* Takes the packet from its opcode on, with zeros behind it. */
void bt_answer_command(const uint8_t *command);
