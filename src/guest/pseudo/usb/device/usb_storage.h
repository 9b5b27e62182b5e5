/* The bulk-only transport of mass storage: a SCSI command, its data, and then its status. */
#pragma once
#include "guest/pseudo/usb/device/usb_transfers.h"

struct usb_storage {
	enum {
		USB_STORAGE_IDLE,
		USB_STORAGE_DATA,
		USB_STORAGE_STATUS
	} phase;
	struct usb_ctrlrequest command; /* as the answers see it */
	struct usb_storage_status {
		char signature[4];
		uint32_t tag, residue;
		uint8_t has_failed;
	} __attribute__((packed)) status;
};

/* Whether @transfer is part of a command. If so, it is to be completed with @reply. */
bool usb_storage_serve(struct usb_storage *storage, struct usb_answers *answers,
		       const struct usb_transfer *transfer, const uint8_t *sent,
		       struct usb_reply *reply);
