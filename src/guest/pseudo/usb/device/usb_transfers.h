/*
 * The device's side of the usbip protocol: it reads the kernel's transfers, keeps those that must
 * wait, and completes them. The format is in Documentation/usb/usbip_protocol.rst.
 */
#pragma once
#include "guest/pseudo/usb/device/usb_answers.h"

#define USB_MOST_DATA 4096 /* of a transfer, that a program can send or see */

struct usb_transfer {
	uint32_t number, length;
	uint8_t endpoint; /* with USB_DIR_IN */
	struct usb_ctrlrequest request;
	uint32_t packet_count; /* 0 unless it is isochronous */
	struct usb_packet {
		uint32_t offset, length, actual_length, status;
	} * packets;
};

struct usb_transfers {
	int socket;
	uint32_t isochronous; /* the usb_endpoint_bit() of each endpoint that may be */
	size_t count;
	struct usb_transfer waiting[512]; /* oldest first */
};

static inline uint32_t usb_endpoint_bit(unsigned endpoint)
{
	return 1u << ((endpoint & USB_ENDPOINT_NUMBER_MASK) + (endpoint & USB_DIR_IN ? 16 : 0));
}

/*
 * Reads one message. If it is a new transfer, that is now the last one waiting, the start of its
 * data is in @sent, and the result is 1. The result is -1 if the kernel has closed the socket.
 */
int usb_transfers_receive(struct usb_transfers *transfers, uint8_t sent[USB_MOST_DATA]);

/* Completes a waiting transfer, and returns the number of bytes that it carried. */
size_t usb_transfers_complete(struct usb_transfers *transfers, struct usb_transfer *transfer,
			      struct usb_reply reply);
void usb_transfers_close(struct usb_transfers *transfers);
