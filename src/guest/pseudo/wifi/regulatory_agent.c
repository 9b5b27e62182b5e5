#include "guest/pseudo/wifi/regulatory_agent.h"

/* ISO 3166 leaves this code to its users. */
#define WIFI_OPEN_COUNTRY "ZZ"
#define WIFI_RADAR_CHECK_MS 8

static const struct wifi_band {
	uint32_t start, end, width, flags; /* in MHz */
} wifi_bands[] = {
	{ 902, 928, 16, 0 },
	{ 2402, 2494, 40, 0 },
	{ 5170, 5250, 80, NL80211_RRF_AUTO_BW },
	{ 5250, 5330, 80, NL80211_RRF_AUTO_BW | NL80211_RRF_DFS },
	{ 5490, 5730, 160, 0 },
	{ 5735, 5935, 80, 0 },
	{ 5945, 7125, 320, 0 },
};

static int wifi_send_country(int command, const char *country, struct wifi_bytes rules)
{
	struct netlink_request request;

	wifi_begin(&request, command, 0);
	netlink_put(&request, NL80211_ATTR_REG_ALPHA2, country, 2);
	wifi_append(&request, rules);
	return wifi_send(&request);
}

int wifi_load_rules(const char *country, struct wifi_bytes rules)
{
	if (wifi_send_country(NL80211_CMD_REQ_SET_REG, country, (struct wifi_bytes){ 0 }))
		return -1;
	/* No event says that the kernel has come to our question. It may ask for the world first.
	 */
	for (int tries = 0; tries < 3; tries++) {
		wifi_yield();
		if (!wifi_send_country(NL80211_CMD_SET_REG, country, rules))
			return 0;
		if (wifi_send_country(NL80211_CMD_SET_REG, "00", rules))
			usleep(1000);
	}
	errno = EINVAL;
	return -1;
}

void wifi_open_bands(void)
{
	struct netlink_request request;

	wifi_begin(&request, NL80211_CMD_GET_REG, 0);
	if (wifi_send(&request))
		return;

	struct wifi_bytes now = wifi_find(wifi_attributes(&request), NL80211_ATTR_REG_ALPHA2, 2);
	if (now.data && !memcmp(now.data, WIFI_OPEN_COUNTRY, 2))
		return;

	wifi_begin(&request, NL80211_CMD_SET_REG, 0);
	netlink_put(&request, NL80211_ATTR_DFS_REGION, &(uint8_t){ NL80211_DFS_ETSI }, 1);
	size_t rules = netlink_begin_nest(&request, NL80211_ATTR_REG_RULES);
	for (size_t i = 0; i < sizeof(wifi_bands) / sizeof(*wifi_bands); i++) {
		const struct wifi_band *band = &wifi_bands[i];
		size_t rule = netlink_begin_nest(&request, i);

		netlink_put_u32(&request, NL80211_ATTR_REG_RULE_FLAGS, band->flags);
		netlink_put_u32(&request, NL80211_ATTR_FREQ_RANGE_START, band->start * 1000);
		netlink_put_u32(&request, NL80211_ATTR_FREQ_RANGE_END, band->end * 1000);
		netlink_put_u32(&request, NL80211_ATTR_FREQ_RANGE_MAX_BW, band->width * 1000);
		netlink_put_u32(&request, NL80211_ATTR_POWER_RULE_MAX_EIRP, 2000);
		netlink_put_u32(&request, NL80211_ATTR_DFS_CAC_TIME, WIFI_RADAR_CHECK_MS);
		netlink_end_nest(&request, rule);
	}
	netlink_end_nest(&request, rules);
	wifi_load_rules(WIFI_OPEN_COUNTRY, wifi_attributes(&request));
}
