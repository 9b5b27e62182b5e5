#include "guest/pseudo/wifi/hwsim_medium.h"

#include <sys/socket.h>

/* From the driver's mac80211_hwsim.h. */
enum {
	HWSIM_CMD_REGISTER = 1,
	HWSIM_CMD_FRAME
};
enum {
	HWSIM_ATTR_ADDR_RECEIVER = 1,
	HWSIM_ATTR_FRAME = 3,
	HWSIM_ATTR_RX_RATE = 5,
	HWSIM_ATTR_SIGNAL,
	HWSIM_ATTR_FREQ = 19,
};

int wifi_open_medium(void)
{
	struct netlink_request request;
	int medium = socket(AF_NETLINK, SOCK_RAW, NETLINK_GENERIC);

	netlink_start_generic(&request, wifi_session.hwsim, HWSIM_CMD_REGISTER, 0);
	if (medium < 0 || !netlink_send(medium, &request))
		return medium;
	wifi_close_medium(medium);
	return -1;
}

void wifi_close_medium(int medium)
{
	int error = errno;

	close(medium);
	wifi_yield();
	errno = error;
}

int wifi_deliver(int medium, const struct wifi_reception *reception, struct wifi_bytes frame)
{
	const uint32_t id = reception->radio->hwsim_id;
	const uint8_t receiver[] = { 0x42, 0, 0, id >> 8, id, 0 };
	struct netlink_request request;

	netlink_start_generic(&request, wifi_session.hwsim, HWSIM_CMD_FRAME, 0);
	netlink_put(&request, HWSIM_ATTR_ADDR_RECEIVER, receiver, sizeof(receiver));
	netlink_put(&request, HWSIM_ATTR_FRAME, frame.data, frame.size);
	netlink_put_u32(&request, HWSIM_ATTR_RX_RATE, reception->rate);
	netlink_put_u32(&request, HWSIM_ATTR_SIGNAL, reception->signal);
	if (reception->frequency)
		netlink_put_u32(&request, HWSIM_ATTR_FREQ, reception->frequency);
	return netlink_send(medium, &request);
}
