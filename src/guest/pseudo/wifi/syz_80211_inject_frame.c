#include "guest/pseudo/wifi/hwsim_medium.h"

/* Takes (address, frame, size). The radio that has the address receives the frame. */
long syz_80211_inject_frame(const long *args)
{
	struct wifi_reception reception = { .rate = 1 };
	struct netlink_request room;
	uint8_t address[WIFI_ADDRESS_SIZE];

	if (wifi_open_session() || pseudo_read(address, args[0], sizeof(address)))
		return -1;

	const struct wifi_bytes frame = wifi_read(&room, args[1], args[2]);
	if (!frame.data)
		return -1;
	reception.radio = &wifi_radios[address[WIFI_ADDRESS_SIZE - 1] % WIFI_MOST_RADIOS];
	errno = EINVAL;
	if (!reception.radio->index ||
	    memcmp(reception.radio->address, address, sizeof(address)) != 0)
		return -1;

	int medium = wifi_open_medium();
	if (medium < 0)
		return -1;

	long result = wifi_deliver(medium, &reception, frame);
	wifi_close_medium(medium);
	return result;
}
