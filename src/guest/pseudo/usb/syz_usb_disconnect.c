#include "guest/pseudo/usb/usb_device.h"

#include <unistd.h>

/* syz_usb_disconnect(device) unplugs it, waits until its drivers have let go, and closes it. */
long syz_usb_disconnect(const long *args)
{
	return usb_device_order(args[0], &(struct usb_order){ .kind = USB_ORDER_UNPLUG })
		       ? -1
		       : close(args[0]);
}
