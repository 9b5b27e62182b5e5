#include "guest/pseudo/wifi/hwsim_radio.h"

static const uint8_t wifi_starting_commands[] = {
	[NL80211_IFTYPE_ADHOC] = NL80211_CMD_JOIN_IBSS,
	[NL80211_IFTYPE_AP] = NL80211_CMD_START_AP,
	[NL80211_IFTYPE_MONITOR] = NL80211_CMD_SET_CHANNEL,
	[NL80211_IFTYPE_MESH_POINT] = NL80211_CMD_JOIN_MESH,
	[NL80211_IFTYPE_OCB] = NL80211_CMD_JOIN_OCB,
};

static int wifi_start_link(struct wifi_radio *radio, struct wifi_bytes attributes, bool is_multiple)
{
	const uint8_t link = radio->link_count % WIFI_MOST_LINKS; /* an async call may add some */
	struct netlink_request request, *kept = &radio->links[link];
	uint8_t address[WIFI_ADDRESS_SIZE];

	wifi_begin(kept, NL80211_CMD_START_AP, radio->index);
	wifi_append(kept, attributes);
	if (is_multiple) {
		wifi_link_address(radio, link, address);
		wifi_begin(&request, WIFI_CMD_ADD_LINK, radio->index);
		netlink_put(&request, WIFI_ATTR_MLO_LINK_ID, &link, 1);
		netlink_put(&request, NL80211_ATTR_MAC, address, sizeof(address));
		if (wifi_send(&request))
			return -1;
		netlink_put(kept, WIFI_ATTR_MLO_LINK_ID, &link, 1);
	}
	request = *kept;
	if (wifi_send(&request))
		return -1;
	radio->link_count = link + 1;
	return 0;
}

static int wifi_start_access_point(struct wifi_radio *radio, struct wifi_bytes attributes)
{
	struct wifi_bytes links = wifi_find(attributes, WIFI_ATTR_MLO_LINKS, 0), link;

	if (!links.data)
		return wifi_start_link(radio, attributes, false);
	while (radio->link_count < WIFI_MOST_LINKS && (link = wifi_next(&links)).data)
		if (wifi_start_link(radio, link, true))
			return -1;
	return 0;
}

static struct wifi_radio *wifi_start_as(unsigned long number, uint32_t features, uint32_t type,
					struct wifi_bytes attributes)
{
	struct wifi_radio *radio = wifi_start_radio(number, features, type);
	struct netlink_request request;

	if (!radio || !attributes.size || type >= sizeof(wifi_starting_commands) ||
	    !wifi_starting_commands[type])
		return radio;
	if (type == NL80211_IFTYPE_AP)
		return wifi_start_access_point(radio, attributes) ? NULL : radio;

	wifi_begin(&request, wifi_starting_commands[type], radio->index);
	wifi_append(&request, attributes);
	if (wifi_send(&request) ||
	    (type == NL80211_IFTYPE_ADHOC &&
	     wifi_await_event(&request, NL80211_CMD_JOIN_IBSS, radio->index, WIFI_PATIENCE_MS)))
		return NULL;
	return radio;
}

/*
 * Takes (radio, features, type, attributes, size, ids), and returns the index of the interface. The
 * attributes are those of the command that starts that type of interface. Without any it stays
 * idle.
 */
long wifi_start(const long *args)
{
	struct netlink_request room, event;
	const struct wifi_bytes attributes = wifi_read(&room, args[3], args[4]);
	const uint32_t features = args[1], type = args[2];
	struct wifi_radio *radio;

	if (!attributes.data || !(radio = wifi_start_as(args[0], features, type, attributes)))
		return -1;
	if (features & WIFI_WITH_PEER) {
		if (!wifi_start_as(args[0] + 1ul, features, type, attributes))
			return -1;
		/* These find each other by their beacons, unless the attributes forbid it. */
		if (type == NL80211_IFTYPE_ADHOC || type == NL80211_IFTYPE_MESH_POINT)
			wifi_await_event(&event, NL80211_CMD_NEW_STATION, radio->index,
					 WIFI_PATIENCE_MS);
	}
	wifi_yield();
	return wifi_write_ids(args[5], radio, 1) ? -1 : radio->index;
}
