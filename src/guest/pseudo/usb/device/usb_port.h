/* The ports of usbip's host controller, vhci-hcd, which sends a port's transfers to a socket. */
#pragma once

/* A plugged port. @folder is where sysfs shows the device, once the kernel has enumerated it. */
struct usb_port {
	int socket;
	char folder[96];
};

/* Plugs a new socket into a free port. Returns 0 or -1, with ENOSYS if there is no vhci-hcd. */
int usb_port_plug(struct usb_port *port, unsigned speed);
