#include "guest/pseudo/wifi/hwsim_radio.h"

/*
 * Takes (interface, type, attributes, size, ids). It adds an interface to the radio of that one,
 * brings it up, and returns its index. That is 0 for a P2P device, which has only a wdev.
 */
long wifi_add_interface(const long *args)
{
	struct netlink_request room, request;
	const struct wifi_bytes attributes = wifi_read(&room, args[2], args[3]);
	const uint32_t type = args[1];
	const struct wifi_radio *radio;
	uint8_t address[WIFI_ADDRESS_SIZE];

	if (!attributes.data || !(radio = wifi_find_radio(args[0], &request)))
		return -1;
	/* A VLAN finds its access point by their common address. */
	memcpy(address, radio->address, sizeof(address));
	address[3] = type == NL80211_IFTYPE_AP_VLAN ? 0 : type;

	wifi_begin(&request, NL80211_CMD_NEW_INTERFACE, radio->index);
	netlink_put(&request, NL80211_ATTR_IFNAME, "wlan%d", sizeof("wlan%d"));
	netlink_put_u32(&request, NL80211_ATTR_IFTYPE, type);
	wifi_append(&request, attributes);
	if (wifi_send(&request))
		return -1;

	const int index = wifi_find_u32(wifi_attributes(&request), NL80211_ATTR_IFINDEX);
	const uint32_t wdev[] = { wifi_find_u32(wifi_attributes(&request), NL80211_ATTR_WDEV),
				  radio->wiphy };

	wifi_begin(&request, NL80211_CMD_START_P2P_DEVICE, 0);
	netlink_put(&request, NL80211_ATTR_WDEV, wdev, sizeof(wdev));
	if (index ? wifi_raise_interface(index, address) : wifi_send(&request))
		return -1;
	return wifi_write_ids(args[4], radio, wdev[0]) ? -1 : index;
}
