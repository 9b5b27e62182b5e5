#include "guest/pseudo/usb/device/usb_port.h"

#include "guest/runtime/setting.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/usb/ch9.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#define VHCI_FOLDER "/sys/devices/platform/vhci_hcd."
#define VHCI_MOST_CONTROLLERS 8
#define VHCI_PORT_FREE 4

/* One reset in place of two, and 10 ms to recover from it in place of 50. */
#define VHCI_PORT_QUIRKS "3"

/* A controller has two buses, and the second is for SuperSpeed. Returns 0 if it has none. */
static long vhci_bus(unsigned controller, bool is_super)
{
	char path[64];
	long bus = 0;

	snprintf(path, sizeof(path), VHCI_FOLDER "%u", controller);
	DIR *folder = opendir(path);
	for (const struct dirent *entry; folder && (entry = readdir(folder));) {
		long number =
			strncmp(entry->d_name, "usb", 3) ? 0 : strtol(entry->d_name + 3, NULL, 10);

		if (number && (!bus || (number > bus) == is_super))
			bus = number;
	}
	if (folder)
		closedir(folder);
	return bus;
}

/* A port goes on showing the speed of an earlier device, so each is kept to one speed. */
static bool vhci_port_suits(unsigned index, unsigned speed)
{
	unsigned kept = index % 8 == 7 ? USB_SPEED_LOW
			: index % 2    ? USB_SPEED_FULL
				       : USB_SPEED_HIGH;

	return speed >= USB_SPEED_SUPER || speed == kept;
}

/*
 * The hub waits 100 ms for a port to settle after each change. Taking the first free port makes
 * one wait do for both the last device's leaving and this one's coming.
 */
static int vhci_plug(struct usb_port *port, unsigned controller, int kernel_end, unsigned speed)
{
	const bool is_super = speed >= USB_SPEED_SUPER;
	const long bus = vhci_bus(controller, is_super);
	char path[160], status[4096] = "", order[48];
	unsigned index = 0;

	snprintf(path, sizeof(path), VHCI_FOLDER "0/status%s%.0u", controller ? "." : "",
		 controller);
	int fd = open(path, O_RDONLY | O_CLOEXEC);
	if (fd < 0)
		return -1;
	const bool is_read = read(fd, status, sizeof(status) - 1) > 0;
	close(fd);

	/* A line starts with the hub, the port and its state, as in "hs  0003 004". */
	for (char *at = status; is_read && (at = strstr(at, is_super ? "\nss" : "\nhs")); index++) {
		long number = strtol(at + 3, &at, 10);

		snprintf(port->folder, sizeof(port->folder), VHCI_FOLDER "%u/usb%ld/%ld-%u",
			 controller, bus, bus, index + 1);
		if (strtol(at, &at, 10) != VHCI_PORT_FREE || !vhci_port_suits(index, speed) ||
		    !access(port->folder, F_OK))
			continue;
		snprintf(path, sizeof(path), VHCI_FOLDER "%u/usb%ld/%ld-0:1.0/usb%ld-port%u/quirks",
			 controller, bus, bus, bus, index + 1);
		write_setting(path, VHCI_PORT_QUIRKS);
		snprintf(order, sizeof(order), "%ld %d 0 %u", number, kernel_end, speed);
		if (!write_setting(VHCI_FOLDER "0/attach", order))
			return 0;
		if (errno != EBUSY) /* as when another process was faster */
			return -1;
	}
	errno = EBUSY;
	return -1;
}

int usb_port_plug(struct usb_port *port, unsigned speed)
{
	int ends[2], result = -1;

	if (access(VHCI_FOLDER "0/attach", F_OK)) {
		errno = ENOSYS;
		return -1;
	}
	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends))
		return -1;
	if (speed < USB_SPEED_LOW || speed == USB_SPEED_WIRELESS)
		speed = USB_SPEED_HIGH;
	else if (speed > USB_SPEED_SUPER)
		speed = USB_SPEED_SUPER;

	/* A hub enumerates one device at a time, so processes start at different controllers. */
	int error = ENOENT;
	for (unsigned i = 0; result && i < VHCI_MOST_CONTROLLERS; i++) {
		result = vhci_plug(port, (getpid() + i) % VHCI_MOST_CONTROLLERS, ends[1], speed);
		error = errno == ENOENT ? error : errno;
	}
	close(ends[1]);
	port->socket = ends[0];
	if (result) {
		close(ends[0]);
		errno = error;
	}
	return result;
}
