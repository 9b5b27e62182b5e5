#include "guest/pseudo/bluetooth/controller/bt_controller.h"

/* Takes the controller, which goes away under the sockets that use it. */
long bluetooth_unplug(const long *args)
{
	(void)args;
	bt_stop();
	return 0;
}
