/* The sockets through which the Wi-Fi pseudo-calls of one program talk to the kernel. */
#pragma once
#include "guest/pseudo/netlink/netlink_request.h"
#include "guest/pseudo/pseudo.h"

#include <linux/nl80211.h>

/* Headers older than Linux 6.0 lack these. */
enum {
	WIFI_CMD_ADD_LINK = 148,
	WIFI_CMD_ADD_LINK_STA = 150
};
enum {
	WIFI_ATTR_HE_CAPABILITY = 269,
	WIFI_ATTR_HE_6GHZ_CAPABILITY = 293,
	WIFI_ATTR_EHT_CAPABILITY = 310,
	WIFI_ATTR_MLO_LINKS = 312,
	WIFI_ATTR_MLO_LINK_ID,
	WIFI_ATTR_MLD_ADDR,
};

struct wifi_session {
	int requests, events; /* sockets; the radios last as long as the first is open */
	int nl80211, hwsim;   /* the numbers of these families */
};
extern struct wifi_session wifi_session;

/* Part of a message, such as an attribute's value. One that is missing has no data. */
struct wifi_bytes {
	const uint8_t *data;
	size_t size;
};

/* Does nothing if it is open. Returns 0, or -1 with errno, which is ENOSYS without the driver. */
int wifi_open_session(void);

/* Starts a request about the interface @index, or about none if that is 0. */
void wifi_begin(struct netlink_request *request, int command, int index);
/* Adds whole attributes to the request. */
void wifi_append(struct netlink_request *request, struct wifi_bytes attributes);
/* As netlink_send(). */
int wifi_send(struct netlink_request *request);

/* Copies a program's attributes to @room. If it cannot, they are missing, and errno says why. */
struct wifi_bytes wifi_read(struct netlink_request *room, long address, size_t size);

struct wifi_bytes wifi_attributes(const struct netlink_request *message);
/* The value of the first attribute of @type, if it has at least @size bytes. */
struct wifi_bytes wifi_find(struct wifi_bytes attributes, int type, size_t size);
/* The same for a number of 32 bits, which is 0 if it is missing. */
uint32_t wifi_find_u32(struct wifi_bytes attributes, int type);
/* Takes the first attribute off @attributes, and returns its value. */
struct wifi_bytes wifi_next(struct wifi_bytes *attributes);

/* Lets the kernel's threads do what the last request has left to them. */
void wifi_yield(void);

/*
 * Reads events up to one with @command about the interface @index, or about any if that is 0.
 * Returns 0; or -1, with errno, once it has slept for @ms. The time that the kernel works does not
 * count, so a slow machine waits longer.
 */
int wifi_await_event(struct netlink_request *event, int command, int index, int ms);
void wifi_drop_events(void);
