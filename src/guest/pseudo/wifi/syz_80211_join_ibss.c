#include "guest/pseudo/wifi/standard_radios.h"

#include <net/if.h>

enum {
	WIFI_JOIN_AND_WAIT,
	WIFI_JOIN_AFTER_SCAN,
	WIFI_JOIN_LATER
};

/* Takes (interface's name, SSID, size, mode). The interface may be in any state before. */
long syz_80211_join_ibss(const long *args)
{
	struct netlink_request room, request;
	char name[IF_NAMESIZE];
	int index;

	if (wifi_open_session() || pseudo_read_string(name, sizeof(name), args[0]) ||
	    !(index = if_nametoindex(name)))
		return -1;

	const struct wifi_bytes ssid = wifi_read(&room, args[1], args[2]);
	if (!ssid.data)
		return -1;
	wifi_begin(&request, NL80211_CMD_LEAVE_IBSS, index);
	wifi_send(&request);
	wifi_begin(&request, NL80211_CMD_SET_INTERFACE, index);
	netlink_put_u32(&request, NL80211_ATTR_IFTYPE, NL80211_IFTYPE_ADHOC);
	wifi_drop_events();
	if (wifi_send(&request) || wifi_raise_interface(index, NULL) ||
	    wifi_join_ibss(index, ssid, args[3] != WIFI_JOIN_AFTER_SCAN))
		return -1;
	if (args[3] != WIFI_JOIN_AND_WAIT)
		return 0;
	return wifi_await_event(&request, NL80211_CMD_JOIN_IBSS, index, WIFI_PATIENCE_MS);
}
