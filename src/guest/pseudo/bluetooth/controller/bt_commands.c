#include "guest/pseudo/bluetooth/controller/bt_commands.h"

#include "guest/pseudo/bluetooth/controller/bt_links.h"

#include <string.h>

/*
 * What a command returns after its status, if anything: @size bytes, which are the first @echoed of
 * its parameters, then @fixed, then zeros. The kernel refuses or complains of any other size.
 */
static const struct bt_result {
	uint16_t opcode;
	uint8_t size, echoed, fixed[11];
} bt_results[] = {
	/* The replies to a request for a PIN, a confirmation or a passkey. */
	{ 0x040d, 6, 6, { 0 } },
	{ 0x040e, 6, 6, { 0 } },
	{ 0x042c, 6, 6, { 0 } },
	{ 0x042d, 6, 6, { 0 } },
	{ 0x042e, 6, 6, { 0 } },
	{ 0x042f, 6, 6, { 0 } },
	{ 0x0809, 3, 2, { 0 } },                                /* role */
	{ 0x080c, 4, 2, { 0 } },                                /* link policy */
	{ 0x080d, 2, 2, { 0 } },                                /* write link policy */
	{ 0x080e, 2, 0, { 0 } },                                /* default link policy */
	{ 0x0c0d, 4, 0, { 4, 0, 1 } },                          /* stored keys */
	{ 0x0c12, 2, 0, { 1 } },                                /* delete stored keys */
	{ 0x0c14, 248, 0, "vhci" },                             /* name */
	{ 0x0c1b, 4, 0, { 0, 8, 0x12 } },                       /* page scan activity */
	{ 0x0c23, 3, 0, { 0 } },                                /* class */
	{ 0x0c25, 2, 0, { 0x60 } },                             /* voice setting */
	{ 0x0c2d, 3, 2, { 4 } },                                /* transmit power */
	{ 0x0c38, 1, 0, { 2 } },                                /* number of access codes */
	{ 0x0c46, 1, 0, { 0 } },                                /* page scan type */
	{ 0x0c57, 32, 0, { 1 } },                               /* out-of-band data */
	{ 0x0c58, 1, 0, { 4 } },                                /* inquiry power */
	{ 0x0c5a, 1, 0, { 0 } },                                /* erroneous data reporting */
	{ 0x0c7b, 4, 2, { 0 } },                                /* payload timeout */
	{ 0x0c7c, 2, 2, { 0 } },                                /* write payload timeout */
	{ 0x0c7d, 64, 0, { 1 } },                               /* extended out-of-band data */
	{ 0x1001, 8, 0, { 12, 0, 0, 12, 0xff, 0xff } },         /* version */
	{ 0x1004, 10, 1, { 2 } },                               /* extended features */
	{ 0x100b, 7, 0, { 1, 5, 1 } },                          /* codecs */
	{ 0x100c, 2, 0, { 1, 16 } },                            /* pairing options */
	{ 0x100d, 9, 0, { 1, 5, 2, 1, 0, 0, 0, 0, 2 } },        /* codecs and their transports */
	{ 0x100e, 3, 0, { 1, 1 } },                             /* a codec's capabilities */
	{ 0x1405, 3, 2, { 0xd0 } },                             /* RSSI */
	{ 0x1407, 8, 2, { 0 } },                                /* clock */
	{ 0x1408, 3, 2, { 16 } },                               /* key size */
	{ 0x2007, 1, 0, { 4 } },                                /* advertising power */
	{ 0x200f, 1, 0, { 2 } },                                /* size of the accept list */
	{ 0x201c, 8, 0, { 255, 255, 255, 255, 255, 3 } },       /* LE states */
	{ 0x2023, 4, 0, { 27, 0, 0x48, 1 } },                   /* default data length */
	{ 0x202a, 1, 0, { 2 } },                                /* size of the resolving list */
	{ 0x202f, 8, 0, { 251, 0, 0x48, 8, 251, 0, 0x48, 8 } }, /* largest data length */
	{ 0x2036, 1, 0, { 4 } },                                /* set extended advertising */
	{ 0x203b, 1, 0, { 4 } },                                /* number of advertising sets */
	{ 0x204b, 2, 0, { 0xf0, 8 } },                          /* range of LE power */
	{ 0x206e, 2, 2, { 0 } },                                /* set up an ISO data path */
};

/* These get a Command Status, and end with an event of their own. */
static const uint16_t bt_lasting_commands[] = {
	0x0401, 0x0405, 0x0406, 0x0407, 0x0409, 0x040a, 0x040f, 0x0411, 0x0413, 0x0419,
	0x041b, 0x041c, 0x0428, 0x0429, 0x042a, 0x043d, 0x0803, 0x0804, 0x080b, 0x200d,
	0x2013, 0x2016, 0x2019, 0x2043, 0x2044, 0x2064, 0x2066, 0x2068, 0x206a, 0x206b,
};

void bt_choose_features(void)
{
	memset(bt.features, 0xff, sizeof(bt.features));
	memset(bt.le_features, 0xff, 4);
	memset(bt.commands, 0xff, sizeof(bt.commands));
	bt.features[4] = bt.options & BT_LE_ONLY ? 0xff : 0xdf;
	/* Bluetooth 4.1: no extended advertising, privacy in the controller, ISO or codecs. */
	if (bt.options & BT_LEGACY) {
		memcpy(bt.le_features, BT_PADDED(4, 0x1f));
		memset(bt.commands + 34, 0, 30);
		bt.commands[29] &= ~8;
	}
}

static size_t bt_put(uint8_t *result, const uint8_t *bytes, size_t size)
{
	memcpy(result, bytes, size);
	return size;
}

/* Returns the size of the result. */
static size_t bt_find_result(unsigned opcode, const uint8_t *parameters, uint8_t *result)
{
	const uint8_t mtu = bt.options & BT_SMALL_BUFFERS ? 40 : 250;
	const uint8_t count = bt.options & BT_SMALL_BUFFERS ? 2 : 16;

	switch (opcode) {
	case 0x1002:
		return bt_put(result, bt.commands, sizeof(bt.commands));
	case 0x1003:
		return bt_put(result, bt.features, sizeof(bt.features));
	case 0x1005: /* the buffers for ACL and SCO */
		return bt_put(result, BT_BYTES(BT_16(mtu), 60, BT_16(count), BT_16(count)));
	case 0x1009:
		return bt_put(result, BT_BYTES(BT_OWN_ADDRESS));
	case 0x2002: /* those for LE, and then for ISO */
	case 0x2060:
		return bt_put(result, BT_BYTES(BT_16(mtu), count, BT_16(mtu), count)) /
		       (opcode == 0x2002 ? 2 : 1);
	case 0x2003:
		return bt_put(result, bt.le_features, sizeof(bt.le_features));
	case 0x2062: /* a handle for each stream of a group */
		bt_put(result, BT_BYTES(parameters[0], parameters[14] % 27));
		for (int i = 0; i < result[1]; i++)
			result[2 + 2 * i] =
				BT_CIS_HANDLE + (parameters[0] * 4 + parameters[15 + 9 * i]) % 10;
		return 2 + 2 * result[1];
	}
	for (size_t i = 0; i < sizeof(bt_results) / sizeof(*bt_results); i++) {
		const struct bt_result *row = &bt_results[i];

		if (row->opcode != opcode)
			continue;
		memcpy(result, parameters, row->echoed);
		memcpy(result + row->echoed, row->fixed, sizeof(row->fixed));
		/* The second page of features has broadcasts, Secure Connections and pings. */
		if (opcode == 0x1004 && parameters[0] == 2)
			bt_put(result + 2, BT_BYTES(0x0f, 0x03));
		return row->size;
	}
	return 0;
}

void bt_answer_command(const uint8_t *command)
{
	const unsigned opcode = BT_AT(command);
	uint8_t packet[3 + 255] = { 4, 0x0e, 0, 1, BT_16(opcode) }, *status = packet + 6;
	size_t size = 1 + bt_find_result(opcode, command + 3, status + 1);
	bool lasts = false;

	for (size_t i = 0; i < sizeof(bt_lasting_commands) / sizeof(*bt_lasting_commands); i++)
		lasts |= bt_lasting_commands[i] == opcode;
	/* An answer without a status is none. */
	packet[2] = 3 + (bt_alter(BT_ANSWER, opcode, status, size) ?: 1);
	if (lasts)
		bt_write(BT_BYTES(4, 0x0f, 4, *status, 1, BT_16(opcode)));
	else
		bt_write(packet, 3 + packet[2]);
	if (!*status)
		bt_follow_command(opcode, command + 3);
}
