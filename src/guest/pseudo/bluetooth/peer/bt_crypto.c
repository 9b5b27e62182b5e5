#include "guest/pseudo/bluetooth/peer/bt_crypto.h"

#include <string.h>

static uint8_t bt_sbox[256];

/* In AES's field. */
static uint8_t bt_twice(uint8_t x)
{
	return x << 1 ^ (x >> 7) * 0x1b;
}

static void bt_make_sbox(void)
{
	uint8_t powers[256] = { 1 };

	for (int i = 1; i < 256; i++)
		powers[i] = powers[i - 1] ^ bt_twice(powers[i - 1]);
	for (int i = 0; i < 255; i++) {
		unsigned x = powers[255 - i];

		x ^= x << 1 ^ x << 2 ^ x << 3 ^ x << 4;
		bt_sbox[powers[i]] = x ^ x >> 8 ^ 0x63;
	}
	bt_sbox[0] = 0x63;
}

void bt_encrypt(const uint8_t key[16], uint8_t block[16])
{
	uint8_t k[16], state[16], s[16], constant = 1;

	if (!bt_sbox[0])
		bt_make_sbox();
	for (int i = 0; i < 16; i++)
		state[i] = block[15 - i] ^ (k[i] = key[15 - i]);
	for (int round = 1; round <= 10; round++, constant = bt_twice(constant)) {
		k[0] ^= constant;
		for (int i = 0; i < 16; i++) {
			k[i] ^= i < 4 ? bt_sbox[k[12 + (i + 1) % 4]] : k[i - 4];
			s[i] = bt_sbox[state[(i + i % 4 * 4) % 16]];
		}
		for (int i = 0; i < 16; i++) {
			const uint8_t *column = s + (i & ~3);
			uint8_t mix = column[0] ^ column[1] ^ column[2] ^ column[3] ^
				      bt_twice(s[i] ^ column[(i + 1) % 4]);

			state[i] = s[i] ^ k[i] ^ (round < 10 ? mix : 0);
		}
	}
	for (int i = 0; i < 16; i++)
		block[i] = state[15 - i];
}

void bt_cmac(const uint8_t key[16], const uint8_t *message, size_t size, uint8_t result[16])
{
	uint8_t subkey[16] = { 0 };

	bt_encrypt(key, subkey);
	for (int doublings = size % 16 ? 2 : 1; doublings; doublings--) {
		uint8_t carry = subkey[15] >> 7;

		for (int i = 15; i >= 0; i--)
			subkey[i] = subkey[i] << 1 ^ (i ? subkey[i - 1] >> 7 : carry * 0x87);
	}
	memset(result, 0, 16);
	for (long left = size; left > 0; left -= 16) {
		for (int i = 0; i < 16; i++)
			result[15 - i] ^= (i < left ? message[left - 1 - i] : (i == left) << 7) ^
					  (left <= 16 ? subkey[15 - i] : 0);
		bt_encrypt(key, result);
	}
}
