#include "guest/pseudo/wifi/hwsim_medium.h"

static uint32_t wifi_frequency_of(struct wifi_bytes interface, int link)
{
	struct wifi_bytes links = wifi_find(interface, WIFI_ATTR_MLO_LINKS, 0), found;

	while (link-- >= 0 && (found = wifi_next(&links)).data)
		interface = found;
	return wifi_find_u32(interface, NL80211_ATTR_WIPHY_FREQ);
}

/*
 * Takes (interface, frames, size, link, signal, rate). Each frame is the value of a netlink
 * attribute. It succeeds if the radio has taken any.
 */
long wifi_receive(const long *args)
{
	struct netlink_request room, answer;
	struct wifi_bytes frames = wifi_read(&room, args[1], args[2]), frame;
	struct wifi_reception reception = { .signal = args[4], .rate = args[5] };
	long result = -1;

	if (!frames.data || !(reception.radio = wifi_find_radio(args[0], &answer)))
		return -1;
	reception.frequency = wifi_frequency_of(wifi_attributes(&answer), (uint8_t)args[3]);

	int medium = wifi_open_medium();
	if (medium < 0)
		return -1;
	errno = EINVAL;
	while ((frame = wifi_next(&frames)).data)
		if (!wifi_deliver(medium, &reception, frame))
			result = 0;
	wifi_close_medium(medium);
	return result;
}
