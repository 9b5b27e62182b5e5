#include "guest/pseudo/usb/usb_device.h"

/* usb_ep_fail(device, endpoint, error) fails a transfer that waits at that address. */
long usb_ep_fail(const long *args)
{
	struct usb_order order = { .kind = args[1] & USB_DIR_IN ? USB_ORDER_WRITE : USB_ORDER_READ,
				   .endpoint = args[1],
				   .error = args[2] };

	return usb_device_order(args[0], &order) < 0 ? -1 : 0;
}
