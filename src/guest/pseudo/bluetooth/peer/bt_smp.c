#include "guest/pseudo/bluetooth/peer/bt_smp.h"

#include "guest/pseudo/bluetooth/peer/bt_crypto.h"

#include <string.h>

enum {
	BT_SMP_REQUEST = 1,
	BT_SMP_RESPONSE,
	BT_SMP_CONFIRM,
	BT_SMP_RANDOM,
	BT_SMP_FAILED,
	BT_SMP_LTK,
	BT_SMP_LTK_ID,
	BT_SMP_IRK,
	BT_SMP_ADDRESS,
	BT_SMP_CSRK,
	BT_SMP_SECURITY_REQUEST,
	BT_SMP_PUBLIC_KEY,
	BT_SMP_DHKEY_CHECK,
};

/* P-256's base point. Our private key is 1, so the shared secret is the kernel's public key. */
static const uint64_t bt_public_key[8] = {
	0xf4a13945d898c296, 0x77037d812deb33a0, 0xf8bce6e563a440f2, 0x6b17d1f2e12c4247,
	0xcbb6406837bf51f5, 0x2bce33576b315ece, 0x8ee7eb4a7c0f9e16, 0x4fe342e2fe1a7f9b,
};

static const uint8_t bt_nonce[16] = { 1 };

static void bt_smp_send(const struct bt_link *link, uint8_t code, const void *body, size_t size)
{
	uint8_t pdu[65] = { code };

	memcpy(pdu + 1, body, size);
	bt_frame(link, link->is_le ? 6 : 7, pdu, 1 + bt_alter(BT_SMP, code, pdu + 1, size));
}

static uint8_t bt_smp_requirements(void)
{
	return (bt.peer & BT_PEER_NO_BONDING ? 0 : 1) | (bt.peer & BT_PEER_MITM ? 4 : 0) |
	       (bt.peer & BT_PEER_NO_SC ? 0 : 0x28);
}

static void bt_smp_offer(struct bt_link *link, uint8_t code, uint8_t *kept, const uint8_t *keys)
{
	const uint8_t pdu[] = { code, bt.peer_io, 0, bt_smp_requirements(), 16, keys[0], keys[1] };

	bt.passkey = link->pairing.round = 0;
	link->pairing.by_peer = code == BT_SMP_REQUEST;
	link->pairing.running = true;
	memcpy(kept, pdu, sizeof(pdu));
	bt_smp_send(link, code, pdu + 1, 6);
}

void bt_smp_begin(struct bt_link *link)
{
	if (link->is_le && link->is_central)
		bt_smp_send(link, BT_SMP_SECURITY_REQUEST, BT_BYTES(bt_smp_requirements()));
	else
		bt_smp_offer(link, BT_SMP_REQUEST, link->pairing.request, (uint8_t[]){ 15, 15 });
}

static bool bt_smp_is_secure(const struct bt_pairing *pairing)
{
	return pairing->request[3] & pairing->response[3] & 8;
}

/* One side must have a keyboard, and they must not both be able to compare numbers. */
static bool bt_smp_has_passkey(const struct bt_pairing *pairing)
{
	uint8_t a = pairing->request[1], b = pairing->response[1];

	return (pairing->request[3] | pairing->response[3]) & 4 && a != 3 && b != 3 &&
	       (a == 2 || b == 2 || (a + b == 4 && !(a && b)));
}

/* The specification's c1 and f4. */
static void bt_smp_confirm(const struct bt_link *link)
{
	const struct bt_pairing *pairing = &link->pairing;
	const uint8_t *a = pairing->by_peer ? link->address : pairing->kernel_address;
	const uint8_t *b = pairing->by_peer ? pairing->kernel_address : link->address;
	const uint8_t key[16] = { BT_16(bt.passkey), bt.passkey >> 16 };
	uint8_t value[16] = { a[6], b[6] }, message[65] = { BT_48(b), BT_48(a) };

	if (bt_smp_is_secure(pairing)) {
		message[0] = bt_smp_has_passkey(pairing) *
			     (0x80 | (bt.passkey >> pairing->round % 20 & 1));
		memcpy(message + 1, pairing->kernel_key, 32);
		memcpy(message + 33, bt_public_key, 32);
		bt_cmac(bt_nonce, message, 65, value);
	} else {
		memcpy(value + 2, pairing->request, 7);
		memcpy(value + 9, pairing->response, 7);
		for (int pass = 0; pass < 2; pass++) {
			for (int i = 0; i < 16; i++)
				value[i] ^= pass ? message[i] : bt_nonce[i];
			bt_encrypt(key, value);
		}
	}
	bt_smp_send(link, BT_SMP_CONFIRM, value, 16);
}

/* The specification's f5 and f6. */
static void bt_smp_check(const struct bt_link *link)
{
	static const uint64_t salt[] = { 0x60370bdb5a6083be, 0x6c888391aaf5a538 };
	const struct bt_pairing *pairing = &link->pairing;
	const int own = pairing->by_peer; /* the initiator's values come second */
	uint8_t message[65] = { 0, 1 }, key[16], mac_key[16];

	bt_cmac((const uint8_t *)salt, pairing->kernel_key, 32, key);
	memcpy(message + 2 + 7 * own, link->address, 7);
	memcpy(message + 2 + 7 * !own, pairing->kernel_address, 7);
	memcpy(message + 16 + 16 * own, bt_nonce, 16);
	memcpy(message + 16 + 16 * !own, pairing->kernel_nonce, 16);
	memcpy(message + 48, "eltb", 5);
	bt_cmac(key, message, 53, mac_key);

	memset(message, 0, sizeof(message));
	memcpy(message, pairing->kernel_address, 7);
	memcpy(message + 7, link->address, 7);
	memcpy(message + 14, (own ? pairing->request : pairing->response) + 1, 3);
	memcpy(message + 17, &bt.passkey, 4);
	memcpy(message + 33, pairing->kernel_nonce, 16);
	memcpy(message + 49, bt_nonce, 16);
	bt_cmac(mac_key, message, 65, key);
	bt_smp_send(link, BT_SMP_DHKEY_CHECK, key, 16);
}

void bt_smp_distribute(struct bt_link *link)
{
	struct bt_pairing *pairing = &link->pairing;
	uint8_t keys = pairing->running ? pairing->response[pairing->by_peer ? 5 : 6] : 0;

	pairing->running = false;
	if (keys & 1 && link->is_le && !bt_smp_is_secure(pairing)) {
		bt_smp_send(link, BT_SMP_LTK, BT_PADDED(16, 1));
		bt_smp_send(link, BT_SMP_LTK_ID, BT_PADDED(10, 0));
	}
	if (keys & 2) {
		bt_smp_send(link, BT_SMP_IRK, BT_PADDED(16, 1));
		bt_smp_send(link, BT_SMP_ADDRESS, BT_BYTES(link->address[6], BT_48(link->address)));
	}
	if (keys & 4)
		bt_smp_send(link, BT_SMP_CSRK, BT_PADDED(16, 1));
}

static void bt_smp_encrypt(const struct bt_link *link)
{
	bt_event(BT_LE_EVENT | 0x05, BT_PADDED(12, BT_16(link->handle)));
}

static void bt_smp_initiate(struct bt_link *link, uint8_t code)
{
	struct bt_pairing *pairing = &link->pairing;
	bool is_secure = bt_smp_is_secure(pairing), has_passkey = bt_smp_has_passkey(pairing);

	if (code == BT_SMP_RESPONSE && is_secure)
		bt_smp_send(link, BT_SMP_PUBLIC_KEY, bt_public_key, 64);
	else if (code == BT_SMP_CONFIRM)
		bt_smp_send(link, BT_SMP_RANDOM, bt_nonce, 16);
	else if (code == BT_SMP_DHKEY_CHECK || (code == BT_SMP_RANDOM && !is_secure))
		bt_smp_encrypt(link);
	else if (code == BT_SMP_RANDOM && (!has_passkey || pairing->round == 20))
		bt_smp_check(link);
	else if (code == BT_SMP_RESPONSE || code == BT_SMP_RANDOM ||
		 (code == BT_SMP_PUBLIC_KEY && has_passkey))
		bt_smp_confirm(link);
}

static void bt_smp_respond(struct bt_link *link, uint8_t code)
{
	if (code == BT_SMP_PUBLIC_KEY)
		bt_smp_send(link, BT_SMP_PUBLIC_KEY, bt_public_key, 64);
	if (code == BT_SMP_CONFIRM ||
	    (code == BT_SMP_PUBLIC_KEY && !bt_smp_has_passkey(&link->pairing)))
		bt_smp_confirm(link);
	if (code == BT_SMP_RANDOM)
		bt_smp_send(link, BT_SMP_RANDOM, bt_nonce, 16);
	if (code == BT_SMP_DHKEY_CHECK)
		bt_smp_check(link);
}

void bt_smp_receive(struct bt_link *link, const uint8_t *pdu)
{
	struct bt_pairing *pairing = &link->pairing;

	switch (pdu[0]) {
	case BT_SMP_SECURITY_REQUEST:
		bt_smp_begin(link);
		return;
	case BT_SMP_FAILED:
		pairing->running = false;
		return;
	case BT_SMP_REQUEST:
		memcpy(pairing->request, pdu, 7);
		bt_smp_offer(link, BT_SMP_RESPONSE, pairing->response, pdu + 5);
		break;
	case BT_SMP_RESPONSE:
		memcpy(pairing->response, pdu, 7);
		break;
	case BT_SMP_PUBLIC_KEY:
		memcpy(pairing->kernel_key, pdu + 1, 32);
		break;
	case BT_SMP_RANDOM:
		memcpy(pairing->kernel_nonce, pdu + 1, 16);
		pairing->round++;
	}
	/* Over BR/EDR the keys come from the link key, and there is nothing to agree on. */
	if (!link->is_le)
		bt_smp_distribute(link);
	else if (pairing->by_peer)
		bt_smp_initiate(link, pdu[0]);
	else
		bt_smp_respond(link, pdu[0]);
}
