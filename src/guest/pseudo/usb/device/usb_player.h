/* The loop of the thread that plays a USB device, and the orders that it takes. */
#pragma once
#include "guest/pseudo/usb/device/usb_port.h"
#include "guest/pseudo/usb/device/usb_transfers.h"

#include <time.h>

enum {
	USB_HOLDS_WRITES = 1,  /* a write to an endpoint waits until the program reads it */
	USB_HOLDS_CONTROL = 2, /* once it is configured, a control request waits for the program */
};

enum usb_order_kind {
	USB_ORDER_START, /* wait until its drivers are probed, or until it holds control requests */
	USB_ORDER_CONTROL, /* add the answers in the data, and wait for a control request */
	USB_ORDER_WRITE,
	USB_ORDER_READ,
	USB_ORDER_FOLDER, /* give its folder in sysfs */
	USB_ORDER_SETTLE, /* wait until the kernel has nothing more to do */
	USB_ORDER_UNPLUG,
};

/* It comes back with its result. */
struct usb_order {
	uint8_t kind;
	uint8_t endpoint; /* 0 for any that has a transfer waiting */
	uint8_t error;
	uint32_t size;
	uint8_t data[USB_MOST_DATA];
};

struct usb_plan {
	unsigned speed, holds;
	struct usb_answers answers;
};

/*
 * Serves @port, and the orders that come on @orders, until the device is unplugged and gone. It
 * unplugs by itself once *@programs is no longer @program. Both sockets are closed at the end.
 */
void usb_player_run(struct usb_plan *plan, const struct usb_port *port, int orders,
		    const unsigned *programs, unsigned program);

static inline long usb_now_ms(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}
