/* Hands frames to a radio as if they had come through the air. */
#pragma once
#include "guest/pseudo/wifi/hwsim_radio.h"

struct wifi_reception {
	const struct wifi_radio *radio;
	uint32_t frequency; /* 0 for the one that the radio is tuned to */
	int32_t signal;     /* in dBm */
	uint32_t rate;      /* an index into the rates of the band */
};

/*
 * hwsim takes frames only from a socket that stands for the whole medium. What the radios send
 * while that is open is lost, so close it soon. Returns the socket, or -1 with errno.
 */
int wifi_open_medium(void);
/* Also lets the kernel act on the frames. It keeps errno. */
void wifi_close_medium(int medium);

/* Returns 0, or -1 with errno. */
int wifi_deliver(int medium, const struct wifi_reception *reception, struct wifi_bytes frame);
