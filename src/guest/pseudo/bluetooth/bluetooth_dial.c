#include "guest/pseudo/bluetooth/bluetooth_dial.h"

#include "guest/pseudo/bluetooth/controller/bt_controller.h"
#include "guest/pseudo/bluetooth/controller/bt_links.h"
#include "guest/pseudo/bluetooth/peer/bt_l2cap.h"
#include "guest/pseudo/bluetooth/peer/bt_rfcomm.h"
#include "guest/pseudo/bluetooth/peer/bt_smp.h"

static void bt_dial_classic_channel(struct bt_link *link, uint16_t psm)
{
	/* With simple pairing, only SDP may be reached without encryption. */
	if (psm != 1 && !link->is_encrypted && bt.has_ssp && !(bt.peer & BT_PEER_NO_SSP)) {
		bt_authenticate(link);
		bt_await_kernel();
	}
	bt_l2cap_connect(link, psm, 0);
}

static void bt_dial_rfcomm(struct bt_link *link, uint8_t channel)
{
	const uint8_t none[1] = { 0 };

	if (!bt_rfcomm_send(link, 0, BT_RFCOMM_SABM, none, 0)) {
		link->kernel_began_rfcomm = false;
		bt_dial_classic_channel(link, BT_RFCOMM_PSM);
		bt_await_kernel();
		bt_rfcomm_send(link, 0, BT_RFCOMM_SABM, none, 0);
	}

	const uint8_t dlci = channel << 1 | link->kernel_began_rfcomm;

	bt_rfcomm_negotiate(link, dlci, true);
	bt_rfcomm_send(link, dlci, BT_RFCOMM_SABM, none, 0);
}

static void bt_dial_service(struct bt_link *link, long service, uint16_t number, unsigned count)
{
	switch (service) {
	case BT_CLASSIC_PAIRING:
		bt_authenticate(link);
		break;
	case BT_CROSS_TRANSPORT_KEYS:
		bt_authenticate(link);
		bt_await_kernel();
		/* fall through */
	case BT_LE_PAIRING:
		bt_smp_begin(link);
		break;
	case BT_L2CAP_CHANNEL:
		bt_dial_classic_channel(link, number);
		break;
	case BT_CREDIT_CHANNEL:
	case BT_ENHANCED_CHANNELS:
		bt_l2cap_connect(link, number, service == BT_CREDIT_CHANNEL ? 0 : count ?: 1);
		break;
	case BT_RFCOMM_LINK:
		bt_dial_rfcomm(link, number);
		break;
	case BT_SCO_LINK:
		bt.sco_type = number & 2;
		bt_event(0x04, BT_BYTES(BT_48(link->address), 0, 0, 0, bt.sco_type));
		break;
	case BT_CONNECTED_STREAM:
		bt_event(BT_LE_EVENT | 0x1a,
			 BT_BYTES(BT_16(link->handle), BT_16(BT_CIS_HANDLE + number), 0, number));
	}
}

long bluetooth_dial(const long *args)
{
	const bool is_le = args[1] & 1;
	const bool pairs = args[1] == BT_CLASSIC_PAIRING || args[1] == BT_LE_PAIRING;
	const uint8_t peer[] = { 0, BT_PEER(is_le ? BT_LE_PEER : BT_CLASSIC_PEER) };

	if (!bt_enter())
		return -1;

	struct bt_link *link = bt_link_to(peer + 1, is_le);

	if (!link->is_up) {
		if (is_le)
			bt_connect_le(peer, false);
		else
			bt_event(0x04, BT_BYTES(BT_48(peer + 1), 0, 0, 0, 1));
		bt_await_kernel();
	}
	if (link->is_up)
		bt_dial_service(link, args[1], args[2], args[3]);
	bt_leave();
	/* The kernel may compute for a long time without a packet. */
	if (pairs && !link->is_encrypted)
		bt_wait_for(-1, 0);
	errno = ECONNREFUSED;
	return link->is_up && (!pairs || link->is_encrypted) ? 0 : -1;
}
