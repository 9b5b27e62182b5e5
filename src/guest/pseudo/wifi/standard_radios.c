#include "guest/pseudo/wifi/standard_radios.h"

int wifi_join_ibss(int index, struct wifi_bytes ssid, bool fixes_channel)
{
	struct netlink_request request;

	wifi_begin(&request, NL80211_CMD_JOIN_IBSS, index);
	netlink_put(&request, NL80211_ATTR_SSID, ssid.data, ssid.size);
	netlink_put(&request, NL80211_ATTR_MAC, "\x50\x50\x50\x50\x50\x50", WIFI_ADDRESS_SIZE);
	netlink_put_u32(&request, NL80211_ATTR_WIPHY_FREQ, 2412);
	if (fixes_channel)
		netlink_put(&request, NL80211_ATTR_FREQ_FIXED, NULL, 0);
	return wifi_send(&request);
}

void wifi_make_standard_radios(void)
{
	const uint8_t ssid[] = { 0x10, 0x10, 0x10, 0x10, 0x10, 0x10 };
	struct netlink_request event;

	for (int number = 0; number < 2; number++) {
		const struct wifi_radio *radio = wifi_start_radio(number, 0, NL80211_IFTYPE_ADHOC);

		if (!radio ||
		    wifi_join_ibss(radio->index, (struct wifi_bytes){ ssid, sizeof(ssid) }, true))
			return;
		wifi_await_event(&event, NL80211_CMD_JOIN_IBSS, radio->index, WIFI_PATIENCE_MS);
	}
}
