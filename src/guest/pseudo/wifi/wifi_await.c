#include "guest/pseudo/wifi/nl80211_session.h"

#define WIFI_LONGEST_WAIT_MS 1000

/*
 * Takes (interface, command, ms), and waits for nl80211 to send that event about the interface.
 * With no command it lets the time pass, for timers that end in no event.
 */
long wifi_await(const long *args)
{
	struct netlink_request event;
	unsigned long ms = args[2];

	if (wifi_open_session())
		return -1;
	if (ms > WIFI_LONGEST_WAIT_MS)
		ms = WIFI_LONGEST_WAIT_MS;
	return args[1] ? wifi_await_event(&event, args[1], args[0], ms) : usleep(ms * 1000);
}
