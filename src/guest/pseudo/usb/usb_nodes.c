#include "guest/pseudo/usb/usb_nodes.h"

#include "guest/pseudo/usb/usb_device.h"

#include <errno.h>
#include <glob.h>
#include <stdio.h>

int usb_nodes_find(int device, const char *pattern, size_t index, char *path, size_t room)
{
	struct usb_order order = { .kind = USB_ORDER_FOLDER };
	glob_t found;

	if (*pattern != '/' && usb_device_order(device, &order) < 0)
		return -1;
	snprintf(path, room, "%.96s/%s", (const char *)order.data, pattern + (*pattern == '/'));
	int error = glob(path, 0, NULL, &found);
	/* Some drivers go on after their probe, as in the search for disks. */
	if (error && *pattern != '/') {
		usb_device_order(device, &(struct usb_order){ .kind = USB_ORDER_SETTLE });
		error = glob(path, 0, NULL, &found);
	}
	if (error) {
		errno = ENOENT;
		return -1;
	}
	snprintf(path, room, "%s", found.gl_pathv[index % found.gl_pathc]);
	globfree(&found);
	return 0;
}
