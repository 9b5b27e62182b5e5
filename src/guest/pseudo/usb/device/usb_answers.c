#include "guest/pseudo/usb/device/usb_answers.h"

#include <errno.h>
#include <string.h>

#define USB_WRITTEN_COUNT(answers) (sizeof((answers)->written) / sizeof(*(answers)->written))

static struct usb_written *usb_find_written(struct usb_answers *answers,
					    const struct usb_ctrlrequest *request)
{
	for (size_t i = 0; i < USB_WRITTEN_COUNT(answers); i++) {
		const struct usb_ctrlrequest *old = &answers->written[i].request;

		if (old->wLength && old->wLength == request->wLength &&
		    old->wValue == request->wValue && old->wIndex == request->wIndex)
			return &answers->written[i];
	}
	return NULL;
}

static void usb_note_written(struct usb_answers *answers, const struct usb_ctrlrequest *request,
			     const uint8_t *sent)
{
	struct usb_written *written = usb_find_written(answers, request);

	if (!request->wLength || request->wLength > sizeof(written->data))
		return;
	if (!written)
		written = &answers->written[answers->written_count++ % USB_WRITTEN_COUNT(answers)];
	written->request = *request;
	memcpy(written->data, sent, request->wLength);
}

static bool usb_answer_matches(const struct usb_answer *answer,
			       const struct usb_ctrlrequest *request)
{
	const unsigned value = answer->value ^ request->wValue;
	const unsigned unequal = (answer->request != request->bRequest ? USB_MATCH_REQUEST : 0) |
				 (value & 0xff ? USB_MATCH_VALUE_LOW : 0) |
				 (value >> 8 ? USB_MATCH_VALUE_HIGH : 0) |
				 (answer->index != request->wIndex ? USB_MATCH_INDEX : 0);

	return !(answer->flags & unequal) && (answer->error || request->bRequestType & USB_DIR_IN);
}

static const struct usb_answer *usb_first_answer(struct usb_answers *answers, unsigned kind,
						 const struct usb_ctrlrequest *request)
{
	struct usb_answer *answer;

	for (size_t at = 0; at + sizeof(*answer) <= answers->list_size;) {
		answer = (void *)(answers->list + at);
		at += sizeof(*answer) + answer->size;
		if (at > answers->list_size || !(answer->kinds & kind) ||
		    !usb_answer_matches(answer, request))
			continue;
		if (answer->nth == 1)
			answer->kinds = 0;
		if (!answer->nth || !--answer->nth)
			return answer;
	}
	return NULL;
}

static struct usb_reply usb_configuration(const struct usb_answers *answers, unsigned index)
{
	const uint8_t *at = answers->descriptors + USB_DT_DEVICE_SIZE;
	const uint8_t *end = answers->descriptors + answers->descriptors_size;

	if (at >= end)
		return (struct usb_reply){ .error = EPIPE };
	for (; index && end - at > USB_DT_CONFIG_SIZE && end - at > at[2] + 256 * at[3]; index--)
		at += at[2] + 256 * at[3];
	return (struct usb_reply){ .data = at, .size = end - at };
}

static struct usb_reply usb_standard_reply(const struct usb_answers *answers,
					   const struct usb_ctrlrequest *request)
{
	/* Network drivers take a string of 12 hexadecimal digits as their address. */
	static const uint16_t text[] = u"\x31a"
				       "020000000001",
			      languages[] = { 0x304, 0x409 };
	static const uint8_t self_powered[] = { 1 << USB_DEVICE_SELF_POWERED, 0 };
	const unsigned type = request->wValue >> 8, index = request->wValue & 0xff;

	if (request->bRequest == USB_REQ_GET_STATUS && request->bRequestType == USB_DIR_IN)
		return (struct usb_reply){ .data = self_powered, .size = sizeof(self_powered) };
	if (request->bRequest != USB_REQ_GET_DESCRIPTOR)
		return (struct usb_reply){ .repeats = true };
	if (type == USB_DT_DEVICE)
		return (struct usb_reply){ .data = answers->descriptors,
					   .size = USB_DT_DEVICE_SIZE };
	if (type == USB_DT_CONFIG)
		return usb_configuration(answers, index);
	if (type != USB_DT_STRING)
		return (struct usb_reply){ .error = EPIPE };

	const uint8_t *string = (const void *)(index ? text : languages);
	return (struct usb_reply){ .data = string, .size = string[0] };
}

struct usb_reply usb_answers_find(struct usb_answers *answers, unsigned kind,
				  const struct usb_ctrlrequest *request)
{
	const struct usb_answer *answer = usb_first_answer(answers, kind, request);

	if (!answer)
		return kind == USB_ASK_STANDARD ? usb_standard_reply(answers, request)
						: (struct usb_reply){ .repeats = true };

	const struct usb_written *written = usb_find_written(answers, request);
	if (written && answer->flags & USB_DATA_ECHOES)
		return (struct usb_reply){ answer->error, written->data, request->wLength, false };
	return (struct usb_reply){ answer->error, answer->data, answer->size,
				   answer->flags & USB_DATA_REPEATS };
}

struct usb_reply usb_answers_control(struct usb_answers *answers,
				     const struct usb_ctrlrequest *request, const uint8_t *sent)
{
	const unsigned type = request->bRequestType & USB_TYPE_MASK;

	if (!(request->bRequestType & USB_DIR_IN))
		usb_note_written(answers, request, sent);
	return usb_answers_find(answers, type == USB_TYPE_MASK ? USB_ASK_VENDOR : 1 << (type >> 5),
				request);
}

void usb_answers_prepend(struct usb_answers *answers, const void *list, size_t size)
{
	if (answers->list_size > sizeof(answers->list) - size)
		answers->list_size = sizeof(answers->list) - size;
	memmove(answers->list + size, answers->list, answers->list_size);
	memcpy(answers->list, list, size);
	answers->list_size += size;
}

void *usb_answers_descriptor(struct usb_answers *answers, void *last, unsigned type, size_t size)
{
	const uint8_t *end = answers->descriptors + answers->descriptors_size;
	uint8_t *at = last ? (uint8_t *)last + *(uint8_t *)last
			   : answers->descriptors + USB_DT_DEVICE_SIZE;

	for (; end - at >= (ptrdiff_t)size && at[0]; at += at[0])
		if (at[1] == type)
			return at;
	return NULL;
}
