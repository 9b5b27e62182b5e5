#include "guest/pseudo/bluetooth/syz_emit_vhci.h"

#include "guest/pseudo/bluetooth/bluetooth_dial.h"
#include "guest/pseudo/bluetooth/controller/bt_controller.h"

int bt_start_connected(void)
{
	if (bt_enter()) {
		bt_leave();
		return 0;
	}
	/* Without simple pairing, a channel needs no encryption first. */
	if (bt_start("/dev/vhci", &(struct bt_plan){ .peer = BT_PEER_NO_SSP }) < 0)
		return -1;
	pseudo_call(bluetooth_dial, 0, BT_CLASSIC_LINK);
	pseudo_call(bluetooth_dial, 0, BT_LE_LINK);
	return 0;
}

/* Takes (packet, size), where the packet starts with its type, and has the controller send it. */
long syz_emit_vhci(const long *args)
{
	uint8_t start[6] = { 0 };

	if (pseudo_read(start, args[0], (size_t)args[1] < 6 ? args[1] : 6) ||
	    bt_start_connected() || !bt_enter())
		return -1;

	long result = syscall(SYS_write, bt.fd, args[0], args[1]);
	struct bt_link *link = bt_link_of(BT_AT(start + 4));

	/* After a Disconnection Complete, the peer has to connect again. */
	if (link && start[0] == 4 && start[1] == 0x05 && !start[3])
		link->is_up = false;
	bt_leave();
	return result;
}
