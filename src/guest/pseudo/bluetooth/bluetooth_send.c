#include "guest/pseudo/bluetooth/controller/bt_controller.h"
#include "guest/pseudo/bluetooth/peer/bt_l2cap.h"
#include "guest/pseudo/bluetooth/peer/bt_rfcomm.h"
#include "guest/pseudo/pseudo.h"

/*
 * Takes (handle, channel, control, data, size), and has the peer send a frame. If control is 0 the
 * channel is L2CAP's, as in bt_l2cap_send(). Else it is a DLCI, and control the type of the frame.
 */
long bluetooth_send(const long *args)
{
	const size_t size = (size_t)args[4] < BT_MOST_DATA ? args[4] : BT_MOST_DATA;
	uint8_t frame[BT_MOST_DATA + 4];

	if (pseudo_read(frame, args[3], size) || !bt_enter())
		return -1;
	/* The frame may be an answer to what the last call has yet to send. */
	bt_await_kernel();

	struct bt_link *link = bt_link_of(args[0]);
	bool sent = link && (!args[2] || bt_rfcomm_send(link, args[1], args[2], frame, size));

	if (link && !args[2])
		bt_l2cap_send(link, (uint16_t)args[1], frame, size);
	bt_leave();
	errno = ENOTCONN;
	return sent ? 0 : -1;
}
