#pragma once
#include "guest/pseudo/pseudo.h"

/* What a peer can start. The odd ones are over LE. */
enum bt_service {
	BT_CLASSIC_LINK,
	BT_LE_LINK,
	BT_CLASSIC_PAIRING,
	BT_LE_PAIRING,
	BT_L2CAP_CHANNEL,
	BT_CREDIT_CHANNEL,
	BT_RFCOMM_LINK,
	BT_ENHANCED_CHANNELS,
	BT_SCO_LINK,
	BT_CONNECTED_STREAM,
	BT_CROSS_TRANSPORT_KEYS,
	BT_ATT_CHANNEL,
	BT_BROADCAST_STREAM = 13,
};

/*
 * Takes (controller, service, number, count). The peer connects if it has no link yet, and asks for
 * the service. The number is a PSM, an RFCOMM channel, a link type or a stream. Only enhanced
 * channels have a count. It fails if the kernel refuses the link or the pairing.
 */
long bluetooth_dial(const long *args);
