#include "guest/pseudo/wifi/regulatory_agent.h"

/* Takes (country, attributes, size), where the attributes are the rest of NL80211_CMD_SET_REG. */
long wifi_set_country(const long *args)
{
	struct netlink_request room;
	struct wifi_bytes rules = wifi_read(&room, args[1], args[2]);
	char country[2];

	if (!rules.data || pseudo_read(country, args[0], sizeof(country)) || wifi_open_session())
		return -1;
	return wifi_load_rules(country, rules);
}
