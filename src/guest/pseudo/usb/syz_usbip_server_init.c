#include "guest/pseudo/usb/device/usb_port.h"

/* syz_usbip_server_init(speed) returns a socket on which the program speaks usbip to the kernel. */
long syz_usbip_server_init(const long *args)
{
	struct usb_port port;

	return usb_port_plug(&port, args[0]) ? -1 : port.socket;
}
