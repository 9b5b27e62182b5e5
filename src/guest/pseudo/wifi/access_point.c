#include "guest/pseudo/wifi/access_point.h"

#define WIFI_HEADER_SIZE 24
#define WIFI_BEACON_CAPABILITY (WIFI_HEADER_SIZE + 10)
#define WIFI_EXTENDED_ELEMENT(id) (0xff00 | (id))

/* The elements of an association request, and the attributes that they become. */
static const struct wifi_capability {
	uint16_t element, attribute;
} wifi_capabilities[] = {
	{ 45, NL80211_ATTR_HT_CAPABILITY },
	{ 127, NL80211_ATTR_STA_EXT_CAPABILITY },
	{ 191, NL80211_ATTR_VHT_CAPABILITY },
	{ WIFI_EXTENDED_ELEMENT(35), WIFI_ATTR_HE_CAPABILITY },
	{ WIFI_EXTENDED_ELEMENT(59), WIFI_ATTR_HE_6GHZ_CAPABILITY },
	{ WIFI_EXTENDED_ELEMENT(108), WIFI_ATTR_EHT_CAPABILITY },
};

struct wifi_bytes wifi_setting(const struct wifi_client *client, int link, int type)
{
	return wifi_find(wifi_attributes(&client->access_point->links[link]), type, 0);
}

void wifi_copy_setting(struct netlink_request *request, const struct wifi_client *client, int link,
		       int type, int as)
{
	struct wifi_bytes value = wifi_setting(client, link, type);

	netlink_put(request, as, value.data, value.size);
}

static int wifi_send_answer(const struct wifi_client *client, int link, int kind,
			    struct wifi_bytes fixed, struct wifi_bytes elements)
{
	struct netlink_request request;
	uint8_t frame[WIFI_HEADER_SIZE + sizeof(request)] = { kind };

	/* A station scans with its own address, and has one for each link only afterwards. */
	memcpy(frame + 4, kind == WIFI_PROBE_RESPONSE ? client->radio->address : client->links[0],
	       WIFI_ADDRESS_SIZE);
	wifi_link_address(client->access_point, link, frame + 10);
	wifi_link_address(client->access_point, link, frame + 16);
	memcpy(frame + WIFI_HEADER_SIZE, fixed.data, fixed.size);
	if (elements.size)
		memcpy(frame + WIFI_HEADER_SIZE + fixed.size, elements.data, elements.size);

	wifi_begin(&request, NL80211_CMD_FRAME, client->access_point->index);
	/* The kernel takes the link only together with its channel. */
	if (wifi_setting(client, link, WIFI_ATTR_MLO_LINK_ID).data) {
		netlink_put(&request, WIFI_ATTR_MLO_LINK_ID, &(uint8_t){ link }, 1);
		wifi_copy_setting(&request, client, link, NL80211_ATTR_WIPHY_FREQ,
				  NL80211_ATTR_WIPHY_FREQ);
	}
	netlink_put(&request, NL80211_ATTR_FRAME, frame,
		    WIFI_HEADER_SIZE + fixed.size + elements.size);
	return wifi_send(&request);
}

/* The kernel took the beacon, so it has all fixed fields; except one for 900 MHz, which is short.
 */
static const uint8_t *wifi_beacon(const struct wifi_client *client, int link, size_t *size)
{
	struct wifi_bytes head = wifi_setting(client, link, NL80211_ATTR_BEACON_HEAD);

	*size = head.size;
	errno = EINVAL;
	return head.size < WIFI_BEACON_CAPABILITY + 2 ? NULL : head.data;
}

int wifi_answer_probe(const struct wifi_client *client, int link)
{
	size_t size;
	const uint8_t *beacon = wifi_beacon(client, link, &size);

	if (!beacon)
		return -1;
	return wifi_send_answer(
		client, link, WIFI_PROBE_RESPONSE,
		(struct wifi_bytes){ beacon + WIFI_HEADER_SIZE, size - WIFI_HEADER_SIZE },
		wifi_setting(client, link, NL80211_ATTR_BEACON_TAIL));
}

int wifi_answer_authentication(const struct wifi_client *client)
{
	const uint8_t open_system[] = { 0, 0, 2, 0, 0, 0 };

	return wifi_send_answer(client, 0, WIFI_AUTHENTICATION,
				(struct wifi_bytes){ open_system, sizeof(open_system) },
				(struct wifi_bytes){ 0 });
}

static uint8_t wifi_association_id(const struct wifi_client *client)
{
	return client->radio - wifi_radios ?: WIFI_MOST_RADIOS;
}

int wifi_answer_association(const struct wifi_client *client)
{
	struct wifi_bytes elements = wifi_setting(client, 0, NL80211_ATTR_IE_ASSOC_RESP);
	size_t size;
	const uint8_t *beacon = wifi_beacon(client, 0, &size);

	if (!beacon)
		return -1;

	const uint8_t *capability = beacon + WIFI_BEACON_CAPABILITY;
	const uint8_t fixed[] = { capability[0], capability[1], 0, 0, wifi_association_id(client),
				  0xc0 };
	return wifi_send_answer(
		client, 0, WIFI_ASSOCIATION_RESPONSE, (struct wifi_bytes){ fixed, sizeof(fixed) },
		elements.data ? elements : wifi_setting(client, 0, NL80211_ATTR_BEACON_TAIL));
}

static void wifi_put_capabilities(struct netlink_request *request, struct wifi_bytes frame)
{
	const size_t count = sizeof(wifi_capabilities) / sizeof(*wifi_capabilities);

	for (size_t at = WIFI_HEADER_SIZE + 4;
	     at + 2 < frame.size && at + 2 + frame.data[at + 1] <= frame.size;
	     at += 2 + frame.data[at + 1]) {
		const uint8_t *element = frame.data + at;
		const bool is_extended = element[0] == 0xff && element[1];
		const int id = is_extended ? WIFI_EXTENDED_ELEMENT(element[2]) : element[0];

		for (size_t i = 0; i < count; i++)
			if (wifi_capabilities[i].element == id)
				netlink_put(request, wifi_capabilities[i].attribute,
					    element + 2 + is_extended, element[1] - is_extended);
	}
}

int wifi_add_station(const struct wifi_client *client, struct wifi_bytes request, bool protects)
{
	const uint8_t rates[] = { 2, 4, 11, 22, 12, 18, 24, 36, 48, 72, 96, 108 };
	const uint32_t flags = 1 << NL80211_STA_FLAG_AUTHORIZED | 1 << NL80211_STA_FLAG_WME |
			       protects << NL80211_STA_FLAG_MFP;
	const uint16_t id = wifi_association_id(client);
	const uint8_t links = client->is_multi_link ? client->access_point->link_count : 1;
	struct netlink_request station;

	for (uint8_t link = 0; link < links; link++) {
		wifi_begin(&station, link ? WIFI_CMD_ADD_LINK_STA : NL80211_CMD_NEW_STATION,
			   client->access_point->index);
		netlink_put(&station, NL80211_ATTR_MAC, client->links[link], WIFI_ADDRESS_SIZE);
		netlink_put(&station, NL80211_ATTR_STA_AID, &id, sizeof(id));
		netlink_put(&station, NL80211_ATTR_STA_LISTEN_INTERVAL, &(uint16_t){ 1 }, 2);
		netlink_put(&station, NL80211_ATTR_STA_SUPPORTED_RATES, rates, sizeof(rates));
		netlink_put(&station, NL80211_ATTR_STA_FLAGS2, (uint32_t[]){ flags, flags }, 8);
		wifi_put_capabilities(&station, request);
		if (wifi_setting(client, link, WIFI_ATTR_MLO_LINK_ID).data)
			netlink_put(&station, WIFI_ATTR_MLO_LINK_ID, &link, 1);
		if (client->is_multi_link)
			netlink_put(&station, WIFI_ATTR_MLD_ADDR, client->radio->address,
				    WIFI_ADDRESS_SIZE);
		if (wifi_send(&station))
			return -1;
	}
	return 0;
}
