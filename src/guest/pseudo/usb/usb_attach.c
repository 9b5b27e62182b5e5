#include "guest/pseudo/pseudo.h"
#include "guest/pseudo/usb/usb_device.h"
#include "guest/runtime/setting.h"

#include <stdlib.h>

/* The number after @key in an alias such as "usb:v0B95p7720d*dc*", or @old if it gives none. */
static unsigned usb_alias_field(const char *alias, const char *key, unsigned old)
{
	const char *const digits = "0123456789ABCDEF";
	const char *at = strchr(alias, ':');

	while (at && *++at && *at != ' ') {
		const size_t key_size = strspn(at, "abcdefghijklmnopqrstuvwxyz");
		const size_t size = strspn(at + key_size, digits);
		unsigned value = 0;

		for (size_t i = 0; i < size; i++)
			value = 16 * value + (strchr(digits, at[key_size + i]) - digits);
		if (size && key_size == strlen(key) && !strncmp(at, key, key_size))
			return value;
		at += key_size + size - (key_size + size > 0);
	}
	return old;
}

static void usb_apply_alias(struct usb_answers *answers, const char *alias)
{
	struct usb_device_descriptor *device = (void *)answers->descriptors;
	struct usb_interface_descriptor *interface = NULL;
	int first = -1;

#define USB_APPLY(field, key) ((field) = usb_alias_field(alias, key, field))
	USB_APPLY(device->idVendor, "v");
	USB_APPLY(device->idProduct, "p");
	USB_APPLY(device->bcdDevice, "d");
	USB_APPLY(device->bDeviceClass, "dc");
	USB_APPLY(device->bDeviceSubClass, "dsc");
	USB_APPLY(device->bDeviceProtocol, "dp");
	/* Every setting of the first interface. */
	while ((interface = usb_answers_descriptor(answers, interface, USB_DT_INTERFACE,
						   USB_DT_INTERFACE_SIZE))) {
		first = first < 0 ? interface->bInterfaceNumber : first;
		if (interface->bInterfaceNumber != first)
			continue;
		USB_APPLY(interface->bInterfaceClass, "ic");
		USB_APPLY(interface->bInterfaceSubClass, "isc");
		USB_APPLY(interface->bInterfaceProtocol, "ip");
		USB_APPLY(interface->bInterfaceNumber, "in");
	}
}

/* So that one description does for every speed. */
static void usb_suit_speed(struct usb_device_descriptor *device, unsigned speed)
{
	if (device->bMaxPacketSize0)
		return;
	device->bMaxPacketSize0 = speed == USB_SPEED_LOW ? 8 : 64;
	if (speed >= USB_SPEED_SUPER) {
		device->bMaxPacketSize0 = 9; /* an exponent */
		device->bcdUSB = 0x300 | (device->bcdUSB & 0xff);
	}
}

/* usb-storage would otherwise sleep for a second before it looks for disks. */
static void usb_hurry_storage(void)
{
	write_setting("/sys/module/usb_storage/parameters/delay_use", "0");
}

/*
 * usb_attach(speed, size, descriptors, answers_size, answers, alias, holds_writes) plugs in a
 * device that answers by itself, and returns once its drivers are probed.
 */
long usb_attach(const long *args)
{
	struct usb_plan *plan = usb_plan_new(args[0], args[1], args[2]);
	char alias[128] = "";

	if (!plan)
		return -1;
	plan->holds = args[6] ? USB_HOLDS_WRITES : 0;
	plan->answers.list_size = args[3];
	errno = EINVAL;
	if ((size_t)args[3] > sizeof(plan->answers.list) ||
	    pseudo_read(plan->answers.list, args[4], args[3]) ||
	    (args[5] && pseudo_read_string(alias, sizeof(alias), args[5]))) {
		free(plan);
		return -1;
	}
	usb_apply_alias(&plan->answers, alias);
	usb_suit_speed((void *)plan->answers.descriptors, plan->speed);
	usb_hurry_storage();
	return usb_device_start(plan);
}
