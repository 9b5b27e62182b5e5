#include "guest/pseudo/pseudo.h"
#include "guest/pseudo/usb/usb_device.h"

#define USB_MOST_RESPONSES 32

/* @code is the type of a descriptor, or else a request. */
struct usb_response {
	uint8_t type, code;
	uint32_t size;
} __attribute__((packed));

static void usb_add_response(struct usb_order *order, long address, bool is_descriptor, bool is_any)
{
	struct usb_answer *answer = (void *)(order->data + order->size);
	struct usb_response response;

	if (pseudo_read(&response, address, sizeof(response)) ||
	    order->size + sizeof(*answer) + response.size > sizeof(order->data) ||
	    pseudo_read(answer->data, address + sizeof(response), response.size))
		return;
	*answer = (struct usb_answer){
		.kinds = is_any ? USB_ASK_STANDARD | USB_ASK_CLASS | USB_ASK_VENDOR
				: 1 << ((response.type & USB_TYPE_MASK) >> 5),
		.request = is_descriptor ? USB_REQ_GET_DESCRIPTOR : response.code,
		.flags = (is_descriptor || !is_any ? USB_MATCH_REQUEST : 0) |
			 (is_descriptor && !is_any ? USB_MATCH_VALUE_HIGH : 0),
		.value = response.code << 8,
		.size = response.size,
	};
	/* The device must still know its own descriptors after a reset. */
	answer->nth = is_any;
	order->size += sizeof(*answer) + response.size;
}

/* A table is its size in 4 bytes, a response to whatever the others do not match, and the others.
 */
static void usb_add_responses(struct usb_order *order, long table, bool are_descriptors)
{
	long responses[USB_MOST_RESPONSES];
	uint32_t size;

	if (pseudo_read(&size, table, sizeof(size)) || size < sizeof(size) + sizeof(long))
		return;
	size_t count = (size - sizeof(size)) / sizeof(long);
	count = count < USB_MOST_RESPONSES ? count : USB_MOST_RESPONSES;
	if (pseudo_read(responses, table + sizeof(size), count * sizeof(long)))
		return;
	for (size_t i = 1; i <= count; i++)
		usb_add_response(order, responses[i % count], are_descriptors, i == count);
}

/* syz_usb_control_io(device, descriptors, responses) waits for a control request, and answers it.
 */
long syz_usb_control_io(const long *args)
{
	struct usb_order order = { .kind = USB_ORDER_CONTROL };

	usb_add_responses(&order, args[1], true);
	usb_add_responses(&order, args[2], false);
	return usb_device_order(args[0], &order);
}
