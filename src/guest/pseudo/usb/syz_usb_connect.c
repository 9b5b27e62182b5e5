#include "guest/pseudo/pseudo.h"
#include "guest/pseudo/usb/usb_device.h"

#include <stdlib.h>

#define USB_MOST_STRINGS 16

struct usb_span {
	uint32_t size;
	long address;
} __attribute__((packed));

/* One that cannot be read is left out. */
static void usb_add_descriptor(struct usb_answers *answers, unsigned type, unsigned index,
			       struct usb_span span)
{
	struct usb_answer *answer = (void *)(answers->list + answers->list_size);

	if (answers->list_size + sizeof(*answer) + span.size > sizeof(answers->list) ||
	    !span.size || pseudo_read(answer->data, span.address, span.size))
		return;
	*answer = (struct usb_answer){
		.kinds = USB_ASK_STANDARD,
		.request = USB_REQ_GET_DESCRIPTOR,
		.flags = USB_MATCH_REQUEST | USB_MATCH_VALUE_LOW | USB_MATCH_VALUE_HIGH,
		.value = type << 8 | index,
		.size = span.size,
	};
	answers->list_size += sizeof(*answer) + span.size;
}

/*
 * syz_usb_connect(speed, size, descriptors, more) plugs in a device, and returns once it is
 * configured. The program then answers each control request with syz_usb_control_io().
 */
long syz_usb_connect(const long *args)
{
	struct usb_plan *plan = usb_plan_new(args[0], args[1], args[2]);
	struct {
		struct usb_span qualifier, bos;
		uint32_t string_count;
	} __attribute__((packed)) more;
	struct usb_span string;

	if (!plan)
		return -1;
	plan->holds = USB_HOLDS_WRITES | USB_HOLDS_CONTROL;
	if (pseudo_read(&more, args[3], sizeof(more)))
		return usb_device_start(plan);
	usb_add_descriptor(&plan->answers, USB_DT_DEVICE_QUALIFIER, 0, more.qualifier);
	usb_add_descriptor(&plan->answers, USB_DT_BOS, 0, more.bos);
	for (unsigned i = 0; i < more.string_count && i < USB_MOST_STRINGS; i++)
		if (!pseudo_read(&string, args[3] + sizeof(more) + i * sizeof(string),
				 sizeof(string)))
			usb_add_descriptor(&plan->answers, USB_DT_STRING, i, string);
	return usb_device_start(plan);
}
