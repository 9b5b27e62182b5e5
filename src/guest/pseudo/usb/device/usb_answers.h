/* What a played USB device answers: its descriptors, and a list of answers from the program. */
#pragma once
#include <linux/usb/ch9.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* What can be asked. The first three are the types of control request. */
enum {
	USB_ASK_STANDARD = 1,
	USB_ASK_CLASS = 2,
	USB_ASK_VENDOR = 4,
	USB_ASK_SCSI = 8,    /* the request is the command's first byte */
	USB_ASK_STREAM = 16, /* data for a transfer that the program does not serve */
};

enum {
	/* These must be equal to the request's. */
	USB_MATCH_REQUEST = 1,
	USB_MATCH_VALUE_LOW = 2,
	USB_MATCH_VALUE_HIGH = 4,
	USB_MATCH_INDEX = 8,

	USB_DATA_REPEATS = 16, /* up to the length that was asked for */
	USB_DATA_ECHOES = 32,  /* what was last written with this value and index goes first */
};

#define USB_ERROR_UNPLUG 255

/* The first answer that matches is taken. Only one with an error applies to a write. */
struct usb_answer {
	uint8_t kinds, request, flags;
	uint8_t error; /* a positive errno */
	uint16_t value, index;
	uint16_t nth; /* it applies only to this match, counted from 1; with 0, to every one */
	uint16_t size;
	uint8_t data[];
} __attribute__((packed));

struct usb_answers {
	size_t descriptors_size, list_size;
	uint8_t descriptors[8192]; /* that of the device, and then each configuration */
	uint8_t list[16384];       /* of struct usb_answer */
	struct usb_written {
		struct usb_ctrlrequest request;
		uint8_t data[8];
	} written[32];
	unsigned written_count;
};

/* The result of a transfer. It is valid until the answers change. */
struct usb_reply {
	int error;
	const uint8_t *data;
	size_t size;
	bool repeats; /* with no data, zeros repeat */
};

struct usb_reply usb_answers_find(struct usb_answers *answers, unsigned kind,
				  const struct usb_ctrlrequest *request);

/* The same for a control request, with the descriptors. @sent is the data of a write. */
struct usb_reply usb_answers_control(struct usb_answers *answers,
				     const struct usb_ctrlrequest *request, const uint8_t *sent);

/* Puts more answers before the others. The oldest go if there is no room. */
void usb_answers_prepend(struct usb_answers *answers, const void *list, size_t size);

/* The next descriptor of @type after @last, which is NULL at first. It has at least @size bytes. */
void *usb_answers_descriptor(struct usb_answers *answers, void *last, unsigned type, size_t size);
