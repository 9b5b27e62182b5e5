#include "guest/pseudo/usb/usb_device.h"

/* As syz_usb_connect, but the device takes the driver's download of its firmware by itself. */
long syz_usb_connect_ath9k(const long *args)
{
	struct usb_plan *plan = usb_plan_new(args[0], args[1], args[2]);

	return plan ? usb_device_start(plan) : -1;
}
