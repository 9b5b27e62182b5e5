#include "guest/pseudo/pseudo.h"
#include "guest/pseudo/usb/usb_device.h"

/* syz_usb_ep_read(device, endpoint, size, data) gets what the kernel last wrote to an endpoint. */
long syz_usb_ep_read(const long *args)
{
	struct usb_order order = { .kind = USB_ORDER_READ, .endpoint = args[1] };
	long size = usb_device_order(args[0], &order);

	if (size < 0)
		return -1;
	size = (size_t)args[2] < (size_t)size ? args[2] : size;
	return pseudo_write(args[3], order.data, size) ? -1 : size;
}
