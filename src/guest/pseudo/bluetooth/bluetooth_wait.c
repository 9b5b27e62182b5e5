#include "guest/pseudo/bluetooth/controller/bt_controller.h"

/* Takes the controller. Sends the packet that is held, if any, and waits until all is answered. */
long bluetooth_wait(const long *args)
{
	(void)args;
	if (!bt_enter())
		return -1;
	bt_await_kernel();
	bt_release_held();
	bt_leave();
	return 0;
}
