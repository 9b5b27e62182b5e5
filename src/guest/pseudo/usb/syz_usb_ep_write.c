#include "guest/pseudo/pseudo.h"
#include "guest/pseudo/usb/usb_device.h"

/* syz_usb_ep_write(device, endpoint, size, data) completes a read that the kernel has waiting. */
long syz_usb_ep_write(const long *args)
{
	struct usb_order order = { .kind = USB_ORDER_WRITE, .endpoint = args[1] };

	order.size = (size_t)args[2] < sizeof(order.data) ? (size_t)args[2] : sizeof(order.data);
	return pseudo_read(order.data, args[3], order.size) ? -1
							    : usb_device_order(args[0], &order);
}
