#include "guest/pseudo/wifi/access_point.h"

#include <linux/genetlink.h>
#include <sys/socket.h>

/* Where the station may stop. The program can then play the access point's next answer. */
enum {
	WIFI_ASSOCIATED,
	WIFI_SCANNED,
	WIFI_AUTHENTICATING,
	WIFI_AUTHENTICATED,
	WIFI_ASSOCIATING
};

#define WIFI_CIPHER(number) (0x000fac00 + (number))
#define WIFI_PROBE_TRIES 40

/* By the last byte of the cipher suite. */
static const uint8_t wifi_key_sizes[] = {
	[1] = 5,  [2] = 32,  [4] = 16,  [5] = 13,  [6] = 16, [8] = 16,
	[9] = 32, [10] = 32, [11] = 16, [12] = 32, [13] = 32
};

static void wifi_put_bss(struct netlink_request *request, const struct wifi_client *client,
			 int link)
{
	uint8_t address[WIFI_ADDRESS_SIZE];

	wifi_link_address(client->access_point, link, address);
	netlink_put(request, NL80211_ATTR_MAC, address, sizeof(address));
	wifi_copy_setting(request, client, link, NL80211_ATTR_WIPHY_FREQ, NL80211_ATTR_WIPHY_FREQ);
}

static void wifi_start_joining(struct netlink_request *request, const struct wifi_client *client,
			       int command)
{
	wifi_begin(request, command, client->radio->index);
	wifi_copy_setting(request, client, 0, NL80211_ATTR_SSID, NL80211_ATTR_SSID);
	if (client->is_multi_link) {
		netlink_put(request, WIFI_ATTR_MLD_ADDR, client->access_point->address,
			    WIFI_ADDRESS_SIZE);
		netlink_put(request, WIFI_ATTR_MLO_LINK_ID, &(uint8_t){ 0 }, 1);
	}
}

/* The list of networks has a generation, which grows with each answer that the station hears. */
static uint32_t wifi_scan_generation(const struct wifi_client *client)
{
	struct netlink_request request;

	netlink_start_generic(&request, wifi_session.nl80211, NL80211_CMD_GET_SCAN, NLM_F_DUMP);
	netlink_put_u32(&request, NL80211_ATTR_IFINDEX, client->radio->index);
	wifi_send(&request);
	return wifi_find_u32(wifi_attributes(&request), NL80211_ATTR_GENERATION);
}

/* A scan would stay 30 ms or more on the channel, so it is cut short. */
static int wifi_scan_link(const struct wifi_client *client, int link)
{
	const uint32_t generation = wifi_scan_generation(client);
	struct netlink_request request;

	wifi_begin(&request, NL80211_CMD_TRIGGER_SCAN, client->radio->index);
	size_t nest = netlink_begin_nest(&request, NL80211_ATTR_SCAN_FREQUENCIES);
	wifi_copy_setting(&request, client, link, NL80211_ATTR_WIPHY_FREQ, 1);
	netlink_end_nest(&request, nest);
	nest = netlink_begin_nest(&request, NL80211_ATTR_SCAN_SSIDS);
	wifi_copy_setting(&request, client, link, NL80211_ATTR_SSID, 1);
	netlink_end_nest(&request, nest);
	if (wifi_send(&request))
		return -1;

	for (int tries = 0; tries < WIFI_PROBE_TRIES; tries++) {
		wifi_yield();
		if (wifi_answer_probe(client, link))
			return -1;
		wifi_yield();
		if (wifi_scan_generation(client) != generation)
			break;
		usleep(1000);
	}
	wifi_begin(&request, NL80211_CMD_ABORT_SCAN, client->radio->index);
	if (!wifi_send(&request))
		wifi_await_event(&request, NL80211_CMD_SCAN_ABORTED, client->radio->index,
				 WIFI_PATIENCE_MS);
	return 0;
}

/* The kernel makes up the addresses of a station's links. */
static void wifi_learn_links(struct wifi_client *client)
{
	struct netlink_request answer;

	memcpy(client->links[0], client->radio->address, WIFI_ADDRESS_SIZE);
	if (!client->is_multi_link || !wifi_find_radio(client->radio->index, &answer))
		return;

	struct wifi_bytes links = wifi_find(wifi_attributes(&answer), WIFI_ATTR_MLO_LINKS, 0);
	for (int link = 0; link < WIFI_MOST_LINKS; link++) {
		struct wifi_bytes address =
			wifi_find(wifi_next(&links), NL80211_ATTR_MAC, WIFI_ADDRESS_SIZE);

		if (address.data)
			memcpy(client->links[link], address.data, WIFI_ADDRESS_SIZE);
	}
}

static int wifi_ask_authentication(const struct wifi_client *client)
{
	struct netlink_request request;

	wifi_start_joining(&request, client, NL80211_CMD_AUTHENTICATE);
	wifi_put_bss(&request, client, 0);
	netlink_put_u32(&request, NL80211_ATTR_AUTH_TYPE, NL80211_AUTHTYPE_OPEN_SYSTEM);
	return wifi_send(&request);
}

/* @heard gets the event in which the access point has heard the request. */
static int wifi_ask_association(const struct wifi_client *client, struct wifi_bytes attributes,
				bool protects, struct netlink_request *heard)
{
	struct netlink_request request;

	wifi_begin(&request, NL80211_CMD_REGISTER_FRAME, client->access_point->index);
	netlink_put(&request, NL80211_ATTR_FRAME_TYPE, &(uint16_t){ WIFI_ASSOCIATION_REQUEST }, 2);
	netlink_put(&request, NL80211_ATTR_FRAME_MATCH, NULL, 0);
	netlink_send(wifi_session.events, &request);

	wifi_start_joining(&request, client, NL80211_CMD_ASSOCIATE);
	if (client->is_multi_link) {
		size_t links = netlink_begin_nest(&request, WIFI_ATTR_MLO_LINKS);

		for (uint8_t link = 0; link < client->access_point->link_count; link++) {
			size_t nest = netlink_begin_nest(&request, link);

			netlink_put(&request, WIFI_ATTR_MLO_LINK_ID, &link, 1);
			wifi_put_bss(&request, client, link);
			netlink_end_nest(&request, nest);
		}
		netlink_end_nest(&request, links);
	} else {
		wifi_put_bss(&request, client, 0);
	}
	netlink_put_u32(&request, NL80211_ATTR_USE_MFP, protects);
	wifi_append(&request, attributes);
	if (wifi_send(&request))
		return -1;
	return wifi_await_event(heard, NL80211_CMD_FRAME, client->access_point->index,
				WIFI_PATIENCE_MS);
}

/* Gives @radio a key for @peer; or, if there is none, a group key for @link. Every key is alike. */
static int wifi_add_key(const struct wifi_radio *radio, const struct wifi_radio *peer, int link,
			uint8_t index, uint32_t cipher)
{
	const uint32_t number = cipher - WIFI_CIPHER(0);
	struct netlink_request request;
	uint8_t key[32];

	memset(key, 0x6b, sizeof(key));
	for (int step = 0; step < (peer || !radio->link_count ? 1 : 2); step++) {
		wifi_begin(&request, step ? NL80211_CMD_SET_KEY : NL80211_CMD_NEW_KEY,
			   radio->index);
		if (peer)
			netlink_put(&request, NL80211_ATTR_MAC, peer->address, WIFI_ADDRESS_SIZE);
		if (link >= 0)
			netlink_put(&request, WIFI_ATTR_MLO_LINK_ID, &(uint8_t){ link }, 1);

		size_t nest = netlink_begin_nest(&request, NL80211_ATTR_KEY);
		netlink_put(&request, NL80211_KEY_IDX, &index, 1);
		netlink_put_u32(&request, NL80211_KEY_CIPHER, cipher);
		netlink_put(&request, NL80211_KEY_DATA, key,
			    number < sizeof(wifi_key_sizes) ? wifi_key_sizes[number] : 0);
		if (step)
			netlink_put(&request,
				    index < 4 ? NL80211_KEY_DEFAULT : NL80211_KEY_DEFAULT_MGMT,
				    NULL, 0);
		netlink_end_nest(&request, nest);
		if (wifi_send(&request))
			return -1;
	}
	return 0;
}

/* Leaves both ends as a handshake would. */
static int wifi_add_keys(const struct wifi_client *client, uint32_t cipher, uint32_t for_management)
{
	const struct wifi_radio *ends[] = { client->radio, client->access_point };
	const bool has_links = wifi_setting(client, 0, WIFI_ATTR_MLO_LINK_ID).data;

	for (int end = 0; cipher && end < 2; end++) {
		const bool names_links = end ? has_links : client->is_multi_link;

		if (wifi_add_key(ends[end], ends[!end], -1, 0, cipher))
			return -1;
		for (int link = 0; link < (names_links ? ends[1]->link_count : 1); link++)
			if (wifi_add_key(ends[end], NULL, names_links ? link : -1, 1, cipher) ||
			    (for_management &&
			     wifi_add_key(ends[end], NULL, names_links ? link : -1, 4,
					  for_management)))
				return -1;
	}
	return 0;
}

/* Returns 0 once the station has come to @stage, or -1. */
static int wifi_join(struct wifi_client *client, long stage, struct wifi_bytes attributes,
		     uint32_t cipher, uint32_t for_management)
{
	const int index = client->radio->index;
	struct netlink_request event, heard;

	/* The access point would hold on to the keys of an earlier association. */
	wifi_begin(&event, NL80211_CMD_DEL_STATION, client->access_point->index);
	netlink_put(&event, NL80211_ATTR_MAC, client->radio->address, WIFI_ADDRESS_SIZE);
	wifi_send(&event);
	for (int link = client->is_multi_link ? client->access_point->link_count : 1; link--;)
		if (wifi_scan_link(client, link))
			return -1;
	if (stage == WIFI_SCANNED)
		return 0;
	if (wifi_ask_authentication(client))
		return -1;
	if (stage == WIFI_AUTHENTICATING)
		return 0;
	wifi_learn_links(client);
	if (wifi_answer_authentication(client) ||
	    wifi_await_event(&event, NL80211_CMD_AUTHENTICATE, index, WIFI_PATIENCE_MS))
		return -1;
	if (stage == WIFI_AUTHENTICATED)
		return 0;
	if (wifi_ask_association(client, attributes, for_management, &heard))
		return -1;
	if (stage == WIFI_ASSOCIATING)
		return 0;
	if (wifi_answer_association(client) ||
	    wifi_await_event(&event, NL80211_CMD_CONNECT, index, WIFI_PATIENCE_MS))
		return -1;

	struct wifi_bytes status = wifi_find(wifi_attributes(&event), NL80211_ATTR_STATUS_CODE, 2);
	errno = ECONNREFUSED;
	if (!status.data || status.data[0] || status.data[1])
		return -1;
	wifi_learn_links(client);
	if (wifi_add_station(client, wifi_find(wifi_attributes(&heard), NL80211_ATTR_FRAME, 0),
			     for_management))
		return -1;
	return wifi_add_keys(client, cipher, for_management);
}

/*
 * Takes (access point, radio, features, stage, attributes, size, cipher, management cipher, ids),
 * and returns the index of the station's interface. The attributes go to NL80211_CMD_ASSOCIATE.
 */
long wifi_associate(const long *args)
{
	struct netlink_request room, answer;
	const struct wifi_bytes attributes = wifi_read(&room, args[4], args[5]);
	struct wifi_client client = { 0 };

	if (!attributes.data || !(client.access_point = wifi_find_radio(args[0], &answer)))
		return -1;
	errno = EINVAL;
	if (!client.access_point->link_count ||
	    client.access_point == &wifi_radios[(unsigned long)args[1] % WIFI_MOST_RADIOS] ||
	    !(client.radio = wifi_start_radio(args[1], args[2], NL80211_IFTYPE_STATION)))
		return -1;
	client.is_multi_link = args[2] & WIFI_MULTI_LINK &&
			       wifi_find(wifi_attributes(&answer), WIFI_ATTR_MLO_LINKS, 0).data;
	wifi_drop_events();
	if (wifi_join(&client, args[3], attributes, args[6], args[7]))
		return -1;
	wifi_yield();
	return wifi_write_ids(args[8], client.radio, 1) ? -1 : client.radio->index;
}
