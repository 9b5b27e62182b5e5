#include "guest/pseudo/usb/device/usb_player.h"

#include "guest/pseudo/usb/device/usb_storage.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

/* Times, in milliseconds. The kernel gives no event for the end of a probe, so the thread looks. */
#define USB_TICK 4
#define USB_START_WAIT 2500
#define USB_ORDER_WAIT 250    /* for a transfer that an order needs, while the driver may sleep */
#define USB_BUSY_SILENCE 80   /* see usb_is_quiet() */
#define USB_PROBE_SILENCE 100 /* after this, the kernel is taken to wait for a transfer */
#define USB_LATER_SILENCE 300
#define USB_LEAVING_SILENCE 20 /* a failed enumeration pauses for longer than this */
#define USB_LEAVING_WAIT 10000

#define USB_MOST_TRANSFERS                                                                         \
	3000                /* some drivers ask again and again for an answer that they like       \
			     */
#define USB_MOST_UNASKED 64 /* reads of a probe that get data without the program */

struct usb_player {
	struct usb_plan *plan;
	const struct usb_port *port;
	struct usb_transfers transfers;
	struct usb_storage storage;
	int orders;

	unsigned enumerations, transfer_count, unasked_count;
	uint32_t unasked; /* the endpoints that the probe reads */
	bool is_configured, is_probed;
	bool has_slept; /* through the last tick */
	long now, heard_at, streamed_at, leaving_at;

	bool has_order;
	long ordered_at;
	struct usb_order order;

	uint8_t sent[USB_MOST_DATA], control_data[8];
	struct usb_last_write {
		uint32_t size;
		uint8_t data[USB_MOST_DATA];
	} * writes; /* by endpoint */
	uint32_t unread;
};

static bool usb_has_file(const struct usb_player *player, const char *name)
{
	char path[sizeof(player->port->folder) + 8];

	snprintf(path, sizeof(path), "%s/%s", player->port->folder, name);
	return !access(path, F_OK);
}

/* Whether nothing else can run, so that no transfer is on its way. */
static bool usb_is_idle(const struct usb_player *player)
{
	char load[64] = "";
	int fd = player->has_slept ? open("/proc/loadavg", O_RDONLY | O_CLOEXEC) : -1;

	if (fd < 0)
		return false;
	const bool is_idle = read(fd, load, sizeof(load) - 1) > 0 && strstr(load, " 1/");
	close(fd);
	return is_idle;
}

/* The same, or as good as can be had beside a process that never sleeps. */
static bool usb_is_quiet(const struct usb_player *player)
{
	return player->now - player->heard_at >= USB_BUSY_SILENCE || usb_is_idle(player);
}

static void usb_end_order(struct usb_player *player, int error, size_t size)
{
	struct usb_order *order = &player->order;

	order->error = error;
	order->size = size;
	send(player->orders, order, offsetof(struct usb_order, data) + size,
	     MSG_NOSIGNAL | MSG_DONTWAIT);
	player->has_order = false;
}

static void usb_leave(struct usb_player *player)
{
	if (!player->leaving_at)
		player->leaving_at = player->now;
}

static size_t usb_complete(struct usb_player *player, struct usb_transfer *transfer,
			   struct usb_reply reply)
{
	if (reply.error == USB_ERROR_UNPLUG) {
		usb_leave(player);
		reply.error = ESHUTDOWN;
	}
	player->heard_at = player->now;
	return usb_transfers_complete(&player->transfers, transfer, reply);
}

static void usb_serve_control(struct usb_player *player, struct usb_transfer *transfer)
{
	const struct usb_ctrlrequest *request = &transfer->request;

	if (!request->bRequestType && request->bRequest == USB_REQ_SET_CONFIGURATION)
		player->is_configured = true;
	usb_complete(player, transfer,
		     usb_answers_control(&player->plan->answers, request, player->control_data));
}

static void usb_serve_unasked(struct usb_player *player, struct usb_transfer *transfer)
{
	const struct usb_ctrlrequest request = { .bRequestType = USB_DIR_IN,
						 .wIndex = transfer->endpoint };

	usb_complete(player, transfer,
		     usb_answers_find(&player->plan->answers, USB_ASK_STREAM, &request));
}

static void usb_take_control(struct usb_player *player, struct usb_transfer *transfer)
{
	const struct usb_ctrlrequest *request = &transfer->request;

	memcpy(player->control_data, player->sent, sizeof(player->control_data));
	/* A second enumeration would go as the first did, and so would a third and a fourth. */
	if (request->bRequest == USB_REQ_GET_DESCRIPTOR && request->wValue == USB_DT_DEVICE << 8 &&
	    request->wLength != USB_DT_DEVICE_SIZE && player->enumerations++ &&
	    !player->is_configured) {
		usb_complete(player, transfer, (struct usb_reply){ .error = USB_ERROR_UNPLUG });
	} else if (!player->is_configured || !(player->plan->holds & USB_HOLDS_CONTROL)) {
		usb_serve_control(player, transfer);
		if (player->has_order && player->order.kind == USB_ORDER_CONTROL)
			usb_end_order(player, 0, 0);
	}
}

static void usb_take_transfer(struct usb_player *player, struct usb_transfer *transfer)
{
	const uint32_t bit = usb_endpoint_bit(transfer->endpoint);
	struct usb_reply reply;

	if (++player->transfer_count > USB_MOST_TRANSFERS)
		usb_leave(player);
	if (player->leaving_at) {
		usb_complete(player, transfer, (struct usb_reply){ .error = ESHUTDOWN });
	} else if (!(transfer->endpoint & USB_ENDPOINT_NUMBER_MASK)) {
		usb_take_control(player, transfer);
	} else if (usb_storage_serve(&player->storage, &player->plan->answers, transfer,
				     player->sent, &reply)) {
		usb_complete(player, transfer, reply);
	} else if (!(transfer->endpoint & USB_DIR_IN)) {
		struct usb_last_write *last = &player->writes[transfer->endpoint];

		last->size = transfer->length < USB_MOST_DATA ? transfer->length : USB_MOST_DATA;
		memcpy(last->data, player->sent, last->size);
		player->unread |= bit;
		if (!transfer->packet_count && !(player->plan->holds & USB_HOLDS_WRITES))
			usb_complete(player, transfer, reply);
	} else if (!player->is_probed && player->unasked & bit &&
		   player->unasked_count++ < USB_MOST_UNASKED) {
		usb_serve_unasked(player, transfer);
	}
}

/* The oldest transfer that waits at one of the @endpoints, or NULL. */
static struct usb_transfer *usb_oldest(struct usb_player *player, uint32_t endpoints)
{
	for (size_t i = 0; i < player->transfers.count; i++)
		if (usb_endpoint_bit(player->transfers.waiting[i].endpoint) & endpoints)
			return &player->transfers.waiting[i];
	return NULL;
}

#define USB_CONTROL_ENDPOINTS (usb_endpoint_bit(0) | usb_endpoint_bit(USB_DIR_IN))

static uint32_t usb_ordered_endpoints(const struct usb_order *order, unsigned direction)
{
	if (order->endpoint & USB_ENDPOINT_NUMBER_MASK)
		return usb_endpoint_bit((order->endpoint & USB_ENDPOINT_NUMBER_MASK) | direction);
	return direction ? 0xfffe0000 : 0xfffe;
}

static void usb_try_write(struct usb_player *player)
{
	struct usb_order *order = &player->order;
	struct usb_transfer *transfer =
		usb_oldest(player, usb_ordered_endpoints(order, USB_DIR_IN));

	if (!transfer)
		return;
	size_t size =
		usb_complete(player, transfer,
			     (struct usb_reply){ order->error, order->data, order->size, false });
	/* The next call should find that the driver has the data. */
	order->kind = USB_ORDER_SETTLE;
	order->size = size < order->size ? size : order->size;
}

static void usb_try_read(struct usb_player *player)
{
	struct usb_order *order = &player->order;
	const uint32_t endpoints = usb_ordered_endpoints(order, USB_DIR_OUT);
	struct usb_transfer *transfer = usb_oldest(player, endpoints);

	if (!transfer && !(player->unread & endpoints))
		return;
	const int endpoint =
		transfer ? transfer->endpoint : __builtin_ctz(player->unread & endpoints);
	if (transfer)
		usb_complete(player, transfer, (struct usb_reply){ .error = order->error });
	player->unread &= ~usb_endpoint_bit(endpoint);
	memcpy(order->data, player->writes[endpoint].data, player->writes[endpoint].size);
	usb_end_order(player, 0, player->writes[endpoint].size);
}

static bool usb_is_overdue(const struct usb_player *player)
{
	const long waited = player->now - player->ordered_at;

	if (player->order.kind == USB_ORDER_START)
		return waited >= USB_START_WAIT;
	if (player->order.kind == USB_ORDER_CONTROL || player->plan->holds & USB_HOLDS_CONTROL)
		return waited >= USB_ORDER_WAIT;
	return waited >= USB_ORDER_WAIT || usb_is_idle(player);
}

static void usb_try_order(struct usb_player *player)
{
	struct usb_order *order = &player->order;
	struct usb_transfer *held = usb_oldest(player, USB_CONTROL_ENDPOINTS);

	if (order->kind == USB_ORDER_UNPLUG)
		usb_leave(player);
	if (player->leaving_at)
		return;
	if (order->kind == USB_ORDER_START && (player->is_probed || held)) {
		usb_end_order(player, 0, 0);
	} else if (order->kind == USB_ORDER_CONTROL && held) {
		usb_serve_control(player, held);
		usb_end_order(player, 0, 0);
	} else if (order->kind == USB_ORDER_WRITE) {
		usb_try_write(player);
	} else if (order->kind == USB_ORDER_READ) {
		usb_try_read(player);
	} else if (order->kind == USB_ORDER_SETTLE) {
		if (usb_is_quiet(player) || usb_is_overdue(player))
			usb_end_order(player, 0, order->size);
	} else if (order->kind == USB_ORDER_FOLDER) {
		memcpy(order->data, player->port->folder, sizeof(player->port->folder));
		usb_end_order(player, 0, sizeof(player->port->folder));
	}
	if (player->has_order && order->kind != USB_ORDER_SETTLE && usb_is_overdue(player))
		usb_end_order(player, ETIMEDOUT, 0);
}

/* Returns whether the program still has its socket. Anything may have been written to that. */
static bool usb_take_order(struct usb_player *player)
{
	struct usb_order *order = &player->order;
	const ssize_t size = recv(player->orders, order, sizeof(*order), MSG_DONTWAIT);

	if (size < (ssize_t)offsetof(struct usb_order, data))
		return size > 0;
	order->size = size - offsetof(struct usb_order, data);
	player->has_order = true;
	player->ordered_at = player->now;
	if (order->kind == USB_ORDER_CONTROL)
		usb_answers_prepend(&player->plan->answers, order->data, order->size);
	return true;
}

/* A driver waits seconds for a transfer that nobody serves, and holds up the whole hub. */
static void usb_end_silence(struct usb_player *player)
{
	struct usb_transfer *newest = &player->transfers.waiting[player->transfers.count - 1];
	struct usb_transfer *held = usb_oldest(player, USB_CONTROL_ENDPOINTS);

	if (held) {
		player->plan->holds &= ~USB_HOLDS_CONTROL;
		usb_serve_control(player, held);
	} else if (newest->endpoint & USB_DIR_IN) {
		player->unasked |= usb_endpoint_bit(newest->endpoint);
		usb_serve_unasked(player, newest);
	} else {
		player->plan->holds &= ~USB_HOLDS_WRITES;
		usb_serve_unasked(player, newest);
	}
}

static void usb_pass_time(struct usb_player *player)
{
	struct usb_transfer *stream = usb_oldest(player, player->transfers.isochronous);
	const bool waits_long = player->is_probed || player->plan->holds & USB_HOLDS_CONTROL;

	/* The driver submits the next as soon as one completes, so this sets the pace. */
	if (stream && player->now - player->streamed_at >= USB_TICK) {
		player->streamed_at = player->now;
		usb_serve_unasked(player, stream);
	} else if (player->transfers.count &&
		   player->now - player->heard_at >=
			   (waits_long ? USB_LATER_SILENCE : USB_PROBE_SILENCE)) {
		usb_end_silence(player);
	}
}

/*
 * vhci-hcd completes nothing when the socket closes. So every transfer fails first, for as long as
 * the hub's thread is busy with this device and cannot see that it has left.
 */
static bool usb_can_close(struct usb_player *player)
{
	const uint32_t awaited = player->is_probed ? USB_CONTROL_ENDPOINTS : UINT32_MAX;
	struct usb_transfer *transfer = usb_oldest(player, awaited);

	if (transfer) {
		usb_complete(player, transfer, (struct usb_reply){ .error = ESHUTDOWN });
		return false;
	}
	if (player->now - player->leaving_at >= USB_LEAVING_WAIT)
		return true;
	return usb_is_quiet(player) &&
	       (player->is_probed || (player->now - player->heard_at >= USB_LEAVING_SILENCE &&
				      !usb_has_file(player, "")));
}

static void usb_find_isochronous(struct usb_player *player)
{
	struct usb_endpoint_descriptor *endpoint = NULL;

	while ((endpoint = usb_answers_descriptor(&player->plan->answers, endpoint, USB_DT_ENDPOINT,
						  USB_DT_ENDPOINT_SIZE)))
		if (usb_endpoint_xfer_isoc(endpoint))
			player->transfers.isochronous |=
				usb_endpoint_bit(endpoint->bEndpointAddress);
	player->transfers.isochronous &= ~USB_CONTROL_ENDPOINTS;
}

/* Whether only the kernel or the program can bring news, so that there is no need to look. */
static bool usb_is_at_rest(struct usb_player *player, bool takes_orders)
{
	if (player->leaving_at)
		return false;
	return !player->enumerations || (player->is_probed && takes_orders && !player->has_order &&
					 !usb_oldest(player, player->transfers.isochronous));
}

/* Returns whether to go on. */
static bool usb_play_once(struct usb_player *player, bool *takes_orders)
{
	struct pollfd fds[] = {
		{ player->transfers.socket, POLLIN, 0 },
		{ *takes_orders && !player->has_order ? player->orders : -1, POLLIN, 0 },
	};
	const int ready =
		poll(fds, 2, usb_is_at_rest(player, *takes_orders) ? USB_PROBE_SILENCE : USB_TICK);

	player->now = usb_now_ms();
	player->has_slept = !ready;
	if (fds[0].revents) {
		const int got = usb_transfers_receive(&player->transfers, player->sent);

		if (got < 0)
			return false;
		player->heard_at = player->now;
		if (got)
			usb_take_transfer(player,
					  &player->transfers.waiting[player->transfers.count - 1]);
	} else if (fds[1].revents) {
		*takes_orders = usb_take_order(player);
	}
	/* The hub makes this file last, after the probes. */
	if (!ready && !player->is_probed && player->enumerations)
		player->is_probed = usb_has_file(player, "ep_00");
	if (player->has_order)
		usb_try_order(player);
	if (player->leaving_at)
		return ready || !usb_can_close(player);
	if (!fds[0].revents)
		usb_pass_time(player);
	return true;
}

void usb_player_run(struct usb_plan *plan, const struct usb_port *port, int orders,
		    const unsigned *programs, unsigned program)
{
	struct usb_last_write writes[USB_ENDPOINT_NUMBER_MASK + 1];
	struct usb_player player = {
		plan, port, { .socket = port->socket }, .orders = orders, .writes = writes
	};
	bool takes_orders = true;

	usb_find_isochronous(&player);
	while (usb_play_once(&player, &takes_orders))
		if (__atomic_load_n(programs, __ATOMIC_RELAXED) != program)
			usb_leave(&player);
	usb_transfers_close(&player.transfers);

	const long until = usb_now_ms() + USB_ORDER_WAIT;
	while (usb_has_file(&player, "") && usb_now_ms() < until)
		poll(NULL, 0, USB_TICK);
	if (player.has_order)
		usb_end_order(&player, player.order.kind == USB_ORDER_UNPLUG ? 0 : ENODEV, 0);
	close(orders);
}
