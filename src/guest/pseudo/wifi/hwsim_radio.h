/*
 * A program's simulated radios. It numbers them itself, and the interface of radio N has the
 * address 08:02:11:00:00:0N. They hear each other, and only each other, since the program has its
 * own network namespace.
 */
#pragma once
#include "guest/pseudo/wifi/nl80211_session.h"

#define WIFI_MOST_RADIOS 16
#define WIFI_MOST_LINKS 3
#define WIFI_ADDRESS_SIZE 6

/* Long enough for anything that needs only a few beacons. */
#define WIFI_PATIENCE_MS 240

enum wifi_feature {
	WIFI_CHANNEL_CONTEXTS = 1 << 0, /* which also leaves scanning to the driver */
	WIFI_MULTI_LINK = 1 << 1,
	WIFI_MULTI_RADIO = 1 << 2, /* a channel in each band at once */
	WIFI_FOUR_ADDRESSES = 1 << 3,
	WIFI_P2P = 1 << 4,
	WIFI_WITH_PEER = 1 << 5,
};

struct wifi_radio {
	int index; /* of its first interface; 0 if the program has not made this radio */
	uint32_t wiphy, hwsim_id, features;
	uint8_t address[WIFI_ADDRESS_SIZE];
	uint8_t link_count; /* of an access point, which keeps the request that started each link */
	struct netlink_request links[WIFI_MOST_LINKS];
};
extern struct wifi_radio wifi_radios[WIFI_MOST_RADIOS];

/*
 * Makes radio @number, and brings its interface up as one of @type. If the program has that radio
 * already, its interface starts again. On failure, returns NULL and sets errno.
 */
struct wifi_radio *wifi_start_radio(unsigned long number, uint32_t features, int type);

/* The radio of any interface, or NULL. @answer gets the kernel's description of the interface. */
struct wifi_radio *wifi_find_radio(int index, struct netlink_request *answer);

/* Link 0 has the address of the whole interface. */
void wifi_link_address(const struct wifi_radio *radio, int link, uint8_t *address);

/* These return 0, or -1 with errno. With no @address, the interface keeps its own. */
int wifi_raise_interface(int index, const uint8_t *address);
/* Fills in the wifi_ids of the catalog, if the program wants them. */
int wifi_write_ids(long address, const struct wifi_radio *radio, uint32_t wdev);
