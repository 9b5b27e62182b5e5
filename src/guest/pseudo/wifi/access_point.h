/* What hostapd would do for an access point: it answers a station, and tells its kernel of it. */
#pragma once
#include "guest/pseudo/wifi/hwsim_radio.h"

/* The first byte of each kind of management frame. */
enum {
	WIFI_ASSOCIATION_REQUEST = 0x00,
	WIFI_ASSOCIATION_RESPONSE = 0x10,
	WIFI_PROBE_RESPONSE = 0x50,
	WIFI_AUTHENTICATION = 0xb0,
};

struct wifi_client {
	const struct wifi_radio *radio, *access_point;
	bool is_multi_link;
	uint8_t links[WIFI_MOST_LINKS][WIFI_ADDRESS_SIZE]; /* the station's address on each */
};

/* An attribute of the request that started a link. The second puts it in @request, as another. */
struct wifi_bytes wifi_setting(const struct wifi_client *client, int link, int type);
void wifi_copy_setting(struct netlink_request *request, const struct wifi_client *client, int link,
		       int type, int as);

/* Each of the others returns 0, or -1 with errno. */
int wifi_answer_probe(const struct wifi_client *client, int link);
int wifi_answer_authentication(const struct wifi_client *client);
int wifi_answer_association(const struct wifi_client *client);

/* Adds the station with the capabilities that its association @request gave. */
int wifi_add_station(const struct wifi_client *client, struct wifi_bytes request, bool protects);
