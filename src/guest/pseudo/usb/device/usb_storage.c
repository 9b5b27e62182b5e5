#include "guest/pseudo/usb/device/usb_storage.h"

#include <errno.h>
#include <string.h>

struct usb_storage_command {
	char signature[4];
	uint32_t tag, length;
	uint8_t direction, unit, size, bytes[16];
} __attribute__((packed));

static void usb_storage_begin(struct usb_storage *storage,
			      const struct usb_storage_command *command)
{
	storage->phase = command->length && command->direction & USB_DIR_IN ? USB_STORAGE_DATA
									    : USB_STORAGE_STATUS;
	storage->command = (struct usb_ctrlrequest){
		.bRequestType = USB_DIR_IN,
		.bRequest = command->bytes[0],
		.wValue = command->bytes[1] + 256 * command->bytes[2],
		.wIndex = command->unit,
	};
	storage->status =
		(struct usb_storage_status){ { 'U', 'S', 'B', 'S' }, .tag = command->tag };
}

bool usb_storage_serve(struct usb_storage *storage, struct usb_answers *answers,
		       const struct usb_transfer *transfer, const uint8_t *sent,
		       struct usb_reply *reply)
{
	*reply = (struct usb_reply){ 0 };
	if (!(transfer->endpoint & USB_DIR_IN)) {
		if (transfer->length != sizeof(struct usb_storage_command) ||
		    memcmp(sent, "USBC", 4) != 0)
			return storage->phase != USB_STORAGE_IDLE;
		usb_storage_begin(storage, (const void *)sent);
		if (storage->phase == USB_STORAGE_DATA)
			return true;
	} else if (storage->phase == USB_STORAGE_IDLE) {
		return false;
	} else if (storage->phase == USB_STORAGE_STATUS) {
		storage->phase = USB_STORAGE_IDLE;
		reply->data = (const void *)&storage->status;
		reply->size = sizeof(storage->status);
		return true;
	}

	/* EIO fails the command, and any other error the transfer. */
	*reply = usb_answers_find(answers, USB_ASK_SCSI, &storage->command);
	storage->status.has_failed = reply->error != 0;
	if (reply->error == EIO)
		*reply = (struct usb_reply){ 0 };
	storage->phase = USB_STORAGE_STATUS;
	return true;
}
