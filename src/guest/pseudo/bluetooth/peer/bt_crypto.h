/* The cryptography of SMP. As in its packets, the least significant byte always comes first. */
#pragma once
#include <stddef.h>
#include <stdint.h>

/* AES-128, in place. */
void bt_encrypt(const uint8_t key[16], uint8_t block[16]);

void bt_cmac(const uint8_t key[16], const uint8_t *message, size_t size, uint8_t result[16]);
