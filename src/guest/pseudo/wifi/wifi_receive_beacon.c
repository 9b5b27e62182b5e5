#include "guest/pseudo/wifi/hwsim_medium.h"

/*
 * Takes (interface, access point, link, elements, size, signal). The interface hears the beacon of
 * that link, with the elements before the beacon's own. Of two alike, the kernel takes the first.
 */
long wifi_receive_beacon(const long *args)
{
	struct netlink_request room, answer;
	const struct wifi_bytes elements = wifi_read(&room, args[3], args[4]);
	struct wifi_reception reception = { .signal = args[5] };
	const struct wifi_radio *sender;
	uint8_t frame[2 * sizeof(room)];
	size_t size = 0;

	if (!elements.data || !(reception.radio = wifi_find_radio(args[0], &answer)) ||
	    !(sender = wifi_find_radio(args[1], &answer)))
		return -1;
	errno = EINVAL;
	if (!sender->link_count)
		return -1;

	const struct wifi_bytes link =
		wifi_attributes(&sender->links[(unsigned long)args[2] % sender->link_count]);
	const struct wifi_bytes parts[] = { wifi_find(link, NL80211_ATTR_BEACON_HEAD, 0), elements,
					    wifi_find(link, NL80211_ATTR_BEACON_TAIL, 0) };
	for (size_t i = 0; i < sizeof(parts) / sizeof(*parts); size += parts[i++].size)
		if (parts[i].size)
			memcpy(frame + size, parts[i].data, parts[i].size);
	reception.frequency = wifi_find_u32(link, NL80211_ATTR_WIPHY_FREQ);

	int medium = wifi_open_medium();
	if (medium < 0)
		return -1;

	long result = wifi_deliver(medium, &reception, (struct wifi_bytes){ frame, size });
	wifi_close_medium(medium);
	return result;
}
