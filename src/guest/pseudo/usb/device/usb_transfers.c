#include "guest/pseudo/usb/device/usb_transfers.h"

#include <arpa/inet.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#define USBIP_MOST_PACKETS 1024

enum {
	USBIP_SUBMIT = 1,
	USBIP_UNLINK,
	USBIP_SUBMITTED,
	USBIP_UNLINKED
};

/* Big-endian. The kernel sends flags, or the number to unlink, where a reply has its status. */
struct usbip_message {
	uint32_t command, number, device, is_in, endpoint;
	uint32_t status, length, start_frame, packet_count, errors;
	struct usb_ctrlrequest request;
};

/* Few large writes cost an emulator less than many small ones. */
struct usbip_output {
	int socket;
	size_t size;
	uint8_t bytes[USB_MOST_DATA];
};

static void usbip_flush(struct usbip_output *output)
{
	send(output->socket, output->bytes, output->size, MSG_NOSIGNAL);
	output->size = 0;
}

/* Adds @length bytes, repeating the @size at @data, or zeros if there are none. */
static void usbip_put(struct usbip_output *output, const void *data, size_t size, size_t length)
{
	for (size_t i = 0; i < length; i++) {
		if (output->size == sizeof(output->bytes))
			usbip_flush(output);
		output->bytes[output->size++] = size ? ((const uint8_t *)data)[i % size] : 0;
	}
}

static bool usbip_get(int socket, void *to, size_t size)
{
	return !size || recv(socket, to, size, MSG_WAITALL) == (ssize_t)size;
}

static void usb_transfers_remove(struct usb_transfers *transfers, struct usb_transfer *transfer)
{
	const struct usb_transfer *last = &transfers->waiting[--transfers->count];

	free(transfer->packets);
	memmove(transfer, transfer + 1, (last - transfer) * sizeof(*transfer));
}

static void usbip_unlink(struct usb_transfers *transfers, const struct usbip_message *message)
{
	const struct usbip_message reply = { .command = htonl(USBIP_UNLINKED),
					     .number = message->number,
					     .status = htonl(-ECONNRESET) };

	for (size_t i = 0; i < transfers->count; i++)
		if (transfers->waiting[i].number == message->status)
			usb_transfers_remove(transfers, &transfers->waiting[i]);
	send(transfers->socket, &reply, sizeof(reply), MSG_NOSIGNAL);
}

static bool usbip_get_data(int socket, size_t left, uint8_t *sent)
{
	uint8_t rest[USB_MOST_DATA];

	for (size_t size; left; left -= size, sent = rest)
		if (!usbip_get(socket, sent, size = left < sizeof(rest) ? left : sizeof(rest)))
			return false;
	return true;
}

int usb_transfers_receive(struct usb_transfers *transfers, uint8_t sent[USB_MOST_DATA])
{
	struct usbip_message message;

	if (!usbip_get(transfers->socket, &message, sizeof(message)))
		return -1;
	if (message.command == htonl(USBIP_UNLINK)) {
		usbip_unlink(transfers, &message);
		return 0;
	}
	if (transfers->count == sizeof(transfers->waiting) / sizeof(*transfers->waiting))
		usb_transfers_complete(transfers, transfers->waiting,
				       (struct usb_reply){ .error = ENOSPC });

	struct usb_transfer *transfer = &transfers->waiting[transfers->count++];
	*transfer = (struct usb_transfer){
		.number = message.number,
		.length = ntohl(message.length),
		.endpoint = ntohl(message.endpoint) | (message.is_in ? USB_DIR_IN : 0),
		.request = message.request,
	};
	if (!message.is_in && !usbip_get_data(transfers->socket, transfer->length, sent))
		return -1;
	/* The message does not tell the type of the transfer. */
	if (!message.packet_count ||
	    !(transfers->isochronous & usb_endpoint_bit(transfer->endpoint)))
		return 1;
	transfer->packet_count = ntohl(message.packet_count);
	if (transfer->packet_count > USBIP_MOST_PACKETS)
		return -1;

	const size_t size = transfer->packet_count * sizeof(*transfer->packets);
	transfer->packets = malloc(size);
	return transfer->packets && usbip_get(transfers->socket, transfer->packets, size) ? 1 : -1;
}

static size_t usbip_carried(const struct usb_transfer *transfer, const struct usb_reply *reply,
			    size_t room)
{
	if (reply->error)
		return 0;
	return transfer->endpoint & USB_DIR_IN && !reply->repeats && reply->size < room
		       ? reply->size
		       : room;
}

size_t usb_transfers_complete(struct usb_transfers *transfers, struct usb_transfer *transfer,
			      struct usb_reply reply)
{
	struct usb_packet *packets = transfer->packets;
	const size_t count = transfer->packet_count, in = transfer->endpoint & USB_DIR_IN ? 1 : 0;
	size_t total = count ? 0 : usbip_carried(transfer, &reply, transfer->length);
	struct usbip_output output = { transfers->socket, .size = sizeof(struct usbip_message) };

	/* Each isochronous packet gets the same data. */
	for (size_t i = 0; i < count; i++) {
		const size_t length = usbip_carried(transfer, &reply, ntohl(packets[i].length));

		packets[i].actual_length = htonl(length);
		packets[i].status = htonl(-reply.error);
		total += length;
	}

	const struct usbip_message message = { .command = htonl(USBIP_SUBMITTED),
					       .number = transfer->number,
					       .status = htonl(-reply.error),
					       .length = htonl(total),
					       .packet_count = htonl(count) };
	memcpy(output.bytes, &message, sizeof(message));
	usbip_put(&output, reply.data, reply.size, count ? 0 : in * total);
	for (size_t i = 0; i < count; i++)
		usbip_put(&output, reply.data, reply.size, in * ntohl(packets[i].actual_length));
	usbip_put(&output, packets, count * sizeof(*packets), count * sizeof(*packets));
	usbip_flush(&output);
	usb_transfers_remove(transfers, transfer);
	return total;
}

void usb_transfers_close(struct usb_transfers *transfers)
{
	while (transfers->count)
		free(transfers->waiting[--transfers->count].packets);
	close(transfers->socket);
}
