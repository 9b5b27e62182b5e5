/*
 * The radios that syzkaller's programs take for granted: wlan0 and wlan1, which are radios 0 and 1,
 * and are both in one IBSS on 2412 MHz.
 */
#pragma once
#include "guest/pseudo/wifi/hwsim_radio.h"

/* Runs before a program that has leaves[radios]. If the kernel cannot, its calls will say so. */
void wifi_make_standard_radios(void);

/* Joins the standard IBSS under another name. Unless the channel is fixed, the kernel scans. */
int wifi_join_ibss(int index, struct wifi_bytes ssid, bool fixes_channel);
