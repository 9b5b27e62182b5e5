/* A program's one controller: a device of /dev/vhci, and a thread that answers for it. */
#pragma once
#include "guest/pseudo/bluetooth/packets/bt_packets.h"

/* The arguments of bluetooth_controller(), in their order. */
struct bt_plan {
	unsigned options, peer;
	uint8_t io_capability, peer_io;
	uint16_t flips[8]; /* bits of the features, the LE features and the commands, end to end */
	unsigned flip_count;
};

/* Returns the controller's index, also if it is there already; or -1, with errno. */
int bt_start(const char *device, const struct bt_plan *plan);

/* Unplugs it, and forgets all of bt. The end of the program does so too. */
void bt_stop(void);

/* Takes bt_lock if there is a controller. If not, errno is ENODEV. */
bool bt_enter(void);

/* Gives up bt_lock, and lets the kernel deal with what was sent. */
void bt_leave(void);

/* The same, and then takes the lock again. */
void bt_await_kernel(void);
