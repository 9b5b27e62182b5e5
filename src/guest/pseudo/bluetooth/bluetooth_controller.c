#include "guest/pseudo/bluetooth/controller/bt_controller.h"
#include "guest/pseudo/pseudo.h"

/* Takes (device, options, peer, IO capability, peer's IO capability, flips, count of flips). */
long bluetooth_controller(const long *args)
{
	struct bt_plan plan = { args[1], args[2], args[3], args[4], { 0 }, args[6] & 7 };
	char device[32];

	if (pseudo_read_string(device, sizeof(device), args[0]) ||
	    pseudo_read(plan.flips, args[5], plan.flip_count * sizeof(*plan.flips)))
		return -1;

	return bt_start(device, &plan);
}
