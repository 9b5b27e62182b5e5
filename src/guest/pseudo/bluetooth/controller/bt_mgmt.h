/* The management interface, as a Bluetooth daemon uses it. */
#pragma once
#include "guest/pseudo/bluetooth/packets/bt_packets.h"

#define BT_AF 31

/* Returns a control socket, or -1. */
int bt_mgmt_open(void);

/* Returns the command's status; or -1, with errno, which is EINPROGRESS if it is still pending. */
int bt_mgmt_request(int fd, unsigned opcode, unsigned index, const uint8_t *parameters, size_t size,
		    int wait_ms);

/* Waits until the kernel has read the new controller, and makes its settings. Returns 0 or -1. */
int bt_mgmt_set_up(int fd, uint8_t io_capability);

/* Plays the user, who agrees to every pairing, for each event that is waiting. */
void bt_mgmt_be_agent(int fd);
