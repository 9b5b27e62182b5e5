#include "guest/pseudo/bluetooth/controller/bt_links.h"

#include "guest/pseudo/bluetooth/peer/bt_smp.h"

#include <string.h>

#define BT_IO_KEYBOARD 2
#define BT_IO_NONE 3

/* The interval, latency and supervision timeout of an LE link. */
#define BT_LE_TIMING BT_16(0x20), BT_16(0), BT_16(42)

/* Flags, a 16-bit service and a short name. */
#define BT_ADVERTISED 2, 1, 6, 3, 3, 0x0d, 0x18, 2, 8, 'p'

static void bt_raise(struct bt_link *link, bool kernel_is_central)
{
	*link = (struct bt_link){ .handle = link->handle,
				  .address = { BT_48(link->address) },
				  .is_up = true,
				  .is_le = link->is_le,
				  .is_central = kernel_is_central };
}

void bt_advertise(void)
{
	for (int random = 0; random < 2 && bt.is_scanning; random++) {
		const uint8_t peer[] = { BT_PEER(random ? 0xd2 : BT_LE_PEER) };

		if (bt.le_features[1] & 0x10)
			bt_event(BT_LE_EVENT | 0x0d,
				 BT_BYTES(1, BT_16(0x13), random, BT_48(peer), 1, 0, 1, 0,
					  0xd0, [24] = 10, BT_ADVERTISED));
		else
			bt_event(BT_LE_EVENT | 0x02,
				 BT_BYTES(1, 0, random, BT_48(peer), 10, BT_ADVERTISED, 0xd0));
	}
}

void bt_connect_le(const uint8_t *peer, bool kernel_is_central)
{
	struct bt_link *link = bt_link_to(peer + 1, true);
	const uint8_t public[] = { BT_OWN_ADDRESS }, none[6] = { 0 };
	const uint8_t *random = bt.own_type ? bt.random_address : none;
	const uint8_t role = !kernel_is_central;

	bt_raise(link, kernel_is_central);
	link->address[6] = peer[0];
	memcpy(link->pairing.kernel_address, bt.own_type ? random : public, 6);
	link->pairing.kernel_address[6] = bt.own_type;
	if (bt.le_features[0] & 0x40 || bt.le_features[1] & 0x10 || bt.commands[37] & 0x80)
		bt_event(BT_LE_EVENT | 0x0a,
			 BT_BYTES(0, BT_16(link->handle), role, peer[0], BT_48(peer + 1),
				  BT_48(random), BT_48(none), BT_LE_TIMING, 0));
	else
		bt_event(BT_LE_EVENT | 0x01, BT_BYTES(0, BT_16(link->handle), role, peer[0],
						      BT_48(peer + 1), BT_LE_TIMING, 0));
}

static bool bt_is_secure(void)
{
	return bt.has_sc && !(bt.peer & (BT_PEER_NO_SC | BT_PEER_NO_SSP));
}

static void bt_encrypt_link(struct bt_link *link, bool on)
{
	if (link->is_le && link->is_encrypted)
		bt_event(0x30, BT_BYTES(0, BT_16(link->handle)));
	else
		bt_event(0x08,
			 BT_BYTES(0, BT_16(link->handle), on << (!link->is_le && bt_is_secure())));
	link->is_encrypted = on;
	if (link->is_le)
		bt_smp_distribute(link);
}

void bt_authenticate(struct bt_link *link)
{
	bt_event(0x17, link->address, 6);
}

static void bt_end_authentication(struct bt_link *link, uint8_t status)
{
	if (link->kernel_authenticates)
		bt_event(0x06, BT_BYTES(status, BT_16(link->handle)));
	else if (!status)
		bt_encrypt_link(link, true);
	link->kernel_authenticates = false;
}

static void bt_tell_capability(const struct bt_link *link)
{
	bt_event(0x32,
		 BT_BYTES(BT_48(link->address), bt.peer_io < 4 ? bt.peer_io : 1, 0,
			  (bt.peer & BT_PEER_NO_BONDING ? 0 : 4) | !!(bt.peer & BT_PEER_MITM)));
}

static void bt_end_pairing(struct bt_link *link, bool is_simple)
{
	const uint8_t type = (bt_is_secure() ? 7 : 4) + (bt.peer_io != BT_IO_NONE);

	if (is_simple)
		bt_event(0x36, BT_BYTES(0, BT_48(link->address)));
	bt_event(0x18, BT_BYTES(BT_48(link->address), 1, [22] = is_simple ? type : 0));
	bt_end_authentication(link, 0);
}

/* Pairing over BR/EDR. Each of these commands starts with the peer's address. */
static void bt_follow_pairing(struct bt_link *link, unsigned opcode, const uint8_t *p)
{
	const bool is_simple = bt.has_ssp && !(bt.peer & BT_PEER_NO_SSP);

	switch (opcode) {
	case 0x040b: /* the link key */
		bt_end_authentication(link, 0);
		break;
	case 0x040c: /* there is none */
		if (is_simple && !link->kernel_authenticates)
			bt_tell_capability(link);
		bt_event(is_simple ? 0x31 : 0x16, p, 6);
		break;
	case 0x042b: /* the kernel's IO capability, and whether it has out-of-band data */
		if (link->kernel_authenticates)
			bt_tell_capability(link);
		if (p[7]) {
			bt_event(0x35, p, 6);
		} else if (p[6] == BT_IO_KEYBOARD && bt.peer_io != BT_IO_NONE) {
			bt_event(0x34, p, 6);
		} else if (bt.peer_io == BT_IO_KEYBOARD && p[6] != BT_IO_NONE) {
			bt_event(0x3b, BT_PADDED(10, BT_48(p)));
			bt_end_pairing(link, true);
		} else {
			bt_event(0x33, BT_PADDED(10, BT_48(p)));
		}
		break;
	case 0x040d: /* the PIN, the confirmation, the passkey or the out-of-band data */
	case 0x042c:
	case 0x042e:
	case 0x0430:
	case 0x0445:
		bt_end_pairing(link, opcode != 0x040d);
		break;
	case 0x042d: /* or their refusals */
	case 0x042f:
	case 0x0433:
	case 0x0434:
		bt_event(0x36, BT_BYTES(5, BT_48(p)));
		/* fall through */
	case 0x040e:
		bt_end_authentication(link, 5);
	}
}

/* The other BR/EDR commands that start with the peer's address. */
static void bt_follow_address(unsigned opcode, const uint8_t *p)
{
	struct bt_link *link = bt_link_to(p, false);

	switch (opcode) {
	case 0x0409: /* accept */
		if (link->is_up) {
			bt_event(0x03, BT_BYTES(0, BT_16(BT_SCO_HANDLE), BT_48(p), 0, 0));
			break;
		}
		/* fall through */
	case 0x0405: /* connect */
		bt_raise(link, opcode == 0x0405 || !p[6]);
		bt_event(0x03, BT_BYTES(0, BT_16(link->handle), BT_48(p), 1, 0));
		break;
	case 0x0408: /* cancel */
	case 0x040a: /* reject */
		bt_event(0x03, BT_BYTES(p[6] ?: 2, 0, 0, BT_48(p), !link->is_up || !p[6], 0));
		break;
	case 0x0419: /* ask for the name */
		bt_event(0x07, BT_PADDED(255, 0, BT_48(p), 'p', 'e', 'e', 'r'));
		break;
	case 0x0429: /* accept or reject a synchronous link */
	case 0x042a:
		bt_event(0x2c, BT_PADDED(17, opcode == 0x042a ? p[6] : 0, BT_16(BT_SCO_HANDLE),
					 BT_48(p), bt.sco_type));
		break;
	case 0x080b: /* switch roles */
		bt_event(0x12, BT_BYTES(0, BT_48(p), p[6]));
		break;
	default:
		bt_follow_pairing(link, opcode, p);
	}
}

/* The commands that start with the handle of a link. */
static void bt_follow_handle(struct bt_link *link, unsigned opcode, const uint8_t *p)
{
	const uint8_t host = (bt.peer & BT_PEER_NO_SSP ? 2 : 3) | (bt.peer & BT_PEER_NO_SC ? 0 : 8);

	switch (opcode) {
	case 0x0407: /* add a SCO link */
		bt_event(0x03, BT_BYTES(0, BT_16(BT_SCO_HANDLE), BT_48(link->address), 0, 0));
		break;
	case 0x0428: /* set up an eSCO link */
	case 0x043d:
		bt_event(0x2c, BT_PADDED(17, 0, BT_16(BT_SCO_HANDLE), BT_48(link->address), 2));
		break;
	case 0x040f: /* change the packet type */
		bt_event(0x1d, BT_BYTES(0, p[0], p[1], p[2], p[3]));
		break;
	case 0x0411: /* authenticate */
		link->kernel_authenticates = true;
		bt_authenticate(link);
		break;
	case 0x0413: /* encrypt */
	case 0x2019:
	case 0x201a:
		bt_encrypt_link(link, opcode != 0x0413 || p[2]);
		break;
	case 0x041b: /* ask for the peer's features */
		bt_event(0x0b, BT_BYTES(0, p[0], p[1], 255, 255, 255, 255, 0xdf, 255, 255, 255));
		break;
	case 0x041c:
		bt_event(0x23, BT_PADDED(13, 0, p[0], p[1], p[2], 1, host));
		break;
	case 0x2016:
		bt_event(BT_LE_EVENT | 0x04, BT_PADDED(11, 0, p[0], p[1], 255, 255, 255, 255));
		break;
	case 0x0803: /* enter or leave sniff mode */
	case 0x0804:
		bt_event(0x14, BT_PADDED(6, 0, p[0], p[1], opcode == 0x0803 ? 2 : 0));
		break;
	case 0x2013: /* update the timing */
	case 0x2020:
		bt_event(BT_LE_EVENT | 0x03, BT_BYTES(0, p[0], p[1], BT_LE_TIMING));
	}
}

static void bt_establish_cis(const uint8_t *handle)
{
	bt_event(BT_LE_EVENT | 0x19, BT_BYTES(0, handle[0], handle[1], [15] = 2, 2, 1, 1, 1, 1, 1,
					      BT_16(40), BT_16(40), BT_16(8)));
}

/* The event has @size bytes before the number of streams and their handles. */
static void bt_establish_big(uint8_t code, uint8_t big, size_t size, uint8_t count)
{
	uint8_t body[96] = { 0, big };

	body[size - 4] = 40;
	body[size] = count % 32;
	for (int i = 0; i < body[size]; i++)
		memcpy(body + size + 1 + 2 * i, BT_BYTES(BT_16(BT_BIS_HANDLE + big % 2 * 32 + i)));
	bt_event(BT_LE_EVENT | code, body, size + 1 + 2 * body[size]);
}

static void bt_follow_iso(unsigned opcode, const uint8_t *p)
{
	switch (opcode) {
	case 0x2044: /* follow periodic advertising, which then tells of a broadcast */
		bt_event(BT_LE_EVENT | 0x0e, BT_PADDED(15, 0, BT_16(1), p[1], p[2], BT_48(p + 3)));
		bt_event(BT_LE_EVENT | 0x0f, BT_BYTES(BT_16(1), [6] = 10, BT_ADVERTISED));
		bt_event(BT_LE_EVENT | 0x22, BT_PADDED(19, BT_16(1), 2));
		break;
	case 0x2064: /* create or accept connected streams */
		for (int i = 0; i < p[0] % 32; i++)
			bt_establish_cis(p + 1 + 4 * i);
		break;
	case 0x2066:
		bt_establish_cis(p);
		break;
	case 0x2068: /* create, end or join a broadcast */
		bt_establish_big(0x1b, p[0], 17, p[2]);
		break;
	case 0x206a:
		bt_event(BT_LE_EVENT | 0x1c, p, 2);
		break;
	case 0x206b:
		bt_establish_big(0x1d, p[0], 13, p[23]);
	}
}

static void bt_set_advertising(uint8_t own_type, bool is_directed, const uint8_t *peer)
{
	bt.own_type = own_type & 1;
	memcpy(bt.invited, peer, 7);
	bt.invited[1] *= is_directed;
}

static void bt_follow_le(unsigned opcode, const uint8_t *p)
{
	switch (opcode) {
	case 0x2005: /* set the random address */
	case 0x2035:
		memcpy(bt.random_address, p + (opcode == 0x2035), 6);
		break;
	case 0x2006: /* set the parameters of advertising */
		bt_set_advertising(p[5], p[4] == 1, p + 6);
		break;
	case 0x2036:
		bt_set_advertising(p[10], p[1] & 4, p + 11);
		break;
	case 0x200a: /* advertise */
	case 0x2039:
		if (p[0] && bt.invited[1])
			bt_connect_le(bt.invited, false);
		bt.invited[1] *= !p[0];
		break;
	case 0x200c: /* scan; a link that keeps failing would otherwise be tried without pause */
	case 0x2042:
		bt.is_scanning = p[0];
		if (p[0] && bt.scan_count++ < 12)
			bt_advertise();
		break;
	case 0x200d: /* connect */
	case 0x2043:
		bt.own_type = p[opcode == 0x200d ? 12 : 1] & 1;
		bt_connect_le(p + (opcode == 0x200d ? 5 : 2), true);
		break;
	default:
		bt_follow_iso(opcode, p);
	}
}

void bt_follow_command(unsigned opcode, const uint8_t *p)
{
	struct bt_link *link = bt_link_of(BT_AT(p));

	switch (opcode) {
	case 0x0401: /* inquire */
		bt_event(0x22, BT_PADDED(15, 1, BT_PEER(BT_CLASSIC_PEER)));
		bt_event(0x2f, BT_PADDED(255, 1, BT_PEER(0x12), [14] = 0xd0, BT_ADVERTISED));
		bt_event(0x01, BT_BYTES(0));
		return;
	case 0x0406: /* disconnect */
		if (link)
			link->is_up = false;
		bt_event(0x05, BT_BYTES(0, p[0], p[1], 0x16));
		return;
	case 0x0c03: /* reset */
		memset(bt.links, 0, sizeof(bt.links));
		bt.is_scanning = bt.has_ssp = bt.has_sc = false;
		bt.own_type = 0;
		return;
	case 0x0c56:
		bt.has_ssp = p[0];
		return;
	case 0x0c7a:
		bt.has_sc = p[0];
		return;
	}
	if (opcode >= 0x2000)
		bt_follow_le(opcode, p);
	if (link)
		bt_follow_handle(link, opcode, p);
	if (opcode < 0x0c00)
		bt_follow_address(opcode, p);
}
