#include "guest/pseudo/wifi/hwsim_radio.h"

#include "guest/pseudo/at_end.h"
#include "guest/pseudo/wifi/regulatory_agent.h"
#include "guest/runtime/setting.h"

#include <linux/rfkill.h>
#include <net/if.h>
#include <net/if_arp.h>
#include <stdio.h>
#include <sys/ioctl.h>

/* From the driver's mac80211_hwsim.h, and from nl80211.h of Linux 5.0. */
enum {
	HWSIM_CMD_NEW_RADIO = 4
};
enum {
	HWSIM_ATTR_SUPPORT_P2P_DEVICE = 14,
	HWSIM_ATTR_USE_CHANCTX,
	HWSIM_ATTR_DESTROY_RADIO_ON_CLOSE,
	HWSIM_ATTR_MLO_SUPPORT = 25,
	HWSIM_ATTR_PMSR_SUPPORT,
	HWSIM_ATTR_MULTI_RADIO = 29,
};
enum {
	WIFI_PMSR_MAX_PEERS = 1,
	WIFI_PMSR_REPORT_AP_TSF,
	WIFI_PMSR_TYPE_CAPA = 4
};
enum {
	WIFI_FTM_PREAMBLES = 5,
	WIFI_FTM_BANDWIDTHS,
	WIFI_FTM_LAST = 10
};

struct wifi_radio wifi_radios[WIFI_MOST_RADIOS];

static void wifi_forget_radios(void)
{
	for (int i = 0; i < WIFI_MOST_RADIOS; i++)
		wifi_radios[i].index = 0;
}

/* A radio refuses every request for a distance unless it has offered to measure that way. */
static void wifi_offer_measurements(struct netlink_request *request)
{
	size_t support = netlink_begin_nest(request, HWSIM_ATTR_PMSR_SUPPORT);

	netlink_put_u32(request, WIFI_PMSR_MAX_PEERS, 4);
	netlink_put(request, WIFI_PMSR_REPORT_AP_TSF, NULL, 0);

	size_t types = netlink_begin_nest(request, WIFI_PMSR_TYPE_CAPA);
	size_t timing = netlink_begin_nest(request, 1);
	for (int type = 1; type <= WIFI_FTM_LAST; type++)
		if (type == WIFI_FTM_PREAMBLES || type == WIFI_FTM_BANDWIDTHS)
			netlink_put_u32(request, type, 0x3f);
		else if (type < WIFI_FTM_PREAMBLES || type >= WIFI_FTM_LAST - 1)
			netlink_put(request, type, NULL, 0);
		else
			netlink_put(request, type, &(uint8_t){ 15 }, 1);
	netlink_end_nest(request, timing);
	netlink_end_nest(request, types);
	netlink_end_nest(request, support);
}

static int wifi_make_radio(struct wifi_radio *radio, uint32_t features)
{
	struct netlink_request request;

	netlink_start_generic(&request, wifi_session.hwsim, HWSIM_CMD_NEW_RADIO, 0);
	netlink_put(&request, HWSIM_ATTR_DESTROY_RADIO_ON_CLOSE, NULL, 0);
	netlink_put(&request, HWSIM_ATTR_SUPPORT_P2P_DEVICE, NULL, 0);
	if (features & WIFI_CHANNEL_CONTEXTS)
		netlink_put(&request, HWSIM_ATTR_USE_CHANCTX, NULL, 0);
	if (features & WIFI_MULTI_LINK)
		netlink_put(&request, HWSIM_ATTR_MLO_SUPPORT, NULL, 0);
	if (features & WIFI_MULTI_RADIO)
		netlink_put(&request, HWSIM_ATTR_MULTI_RADIO, NULL, 0);
	wifi_offer_measurements(&request);

	wifi_drop_events();
	int id = wifi_send(&request);
	if (id < 0 || wifi_await_event(&request, NL80211_CMD_NEW_INTERFACE, 0, 0))
		return -1;
	radio->index = wifi_find_u32(wifi_attributes(&request), NL80211_ATTR_IFINDEX);
	radio->wiphy = wifi_find_u32(wifi_attributes(&request), NL80211_ATTR_WIPHY);
	radio->hwsim_id = id;
	radio->features = features;
	pseudo_at_end(wifi_forget_radios);
	return 0;
}

/* IPv6 would send at random times, and no two runs of a program would be alike. */
static void wifi_silence(int index)
{
	struct ifreq named = { .ifr_ifindex = index };
	char path[64];

	ioctl(wifi_session.requests, SIOCGIFNAME, &named);
	snprintf(path, sizeof(path), "/proc/sys/net/ipv6/conf/%s/disable_ipv6", named.ifr_name);
	write_setting(path, "1");
}

static int wifi_control(int index, unsigned long command, struct ifreq request)
{
	struct ifreq named = { .ifr_ifindex = index };

	if (ioctl(wifi_session.requests, SIOCGIFNAME, &named))
		return -1;
	memcpy(request.ifr_name, named.ifr_name, sizeof(request.ifr_name));
	return ioctl(wifi_session.requests, command, &request);
}

int wifi_raise_interface(int index, const uint8_t *address)
{
	const struct rfkill_event unblock = { .type = RFKILL_TYPE_WLAN,
					      .op = RFKILL_OP_CHANGE_ALL };
	const struct ifreq up = { .ifr_flags = IFF_UP | IFF_BROADCAST | IFF_MULTICAST };
	struct ifreq hardware = { .ifr_hwaddr.sa_family = ARPHRD_ETHER };

	wifi_silence(index);
	/* A monitor, whose addresses are of another family, keeps its own. */
	if (address) {
		memcpy(hardware.ifr_hwaddr.sa_data, address, WIFI_ADDRESS_SIZE);
		wifi_control(index, SIOCSIFHWADDR, hardware);
	}
	if (!wifi_control(index, SIOCSIFFLAGS, up))
		return 0;
	if (errno != ERFKILL)
		return -1;

	/* An earlier program has blocked all radios, and with them those to come. */
	write_bytes("/dev/rfkill", &unblock, sizeof(unblock));
	return wifi_control(index, SIOCSIFFLAGS, up);
}

struct wifi_radio *wifi_start_radio(unsigned long number, uint32_t features, int type)
{
	struct wifi_radio *radio = &wifi_radios[number % WIFI_MOST_RADIOS];
	struct netlink_request request;

	if (wifi_open_session())
		return NULL;
	wifi_open_bands();
	if (radio->index)
		wifi_control(radio->index, SIOCSIFFLAGS, (struct ifreq){ 0 });
	/* A radio cannot learn multi-link. The old one then stays down, and loses its number. */
	if ((!radio->index || features & ~radio->features & WIFI_MULTI_LINK) &&
	    wifi_make_radio(radio, features))
		return NULL;
	memcpy(radio->address, (uint8_t[]){ 8, 2, 0x11, 0, 0, radio - wifi_radios },
	       WIFI_ADDRESS_SIZE);
	radio->link_count = 0;

	if (features & WIFI_P2P && type == NL80211_IFTYPE_AP)
		type = NL80211_IFTYPE_P2P_GO;
	if (features & WIFI_P2P && type == NL80211_IFTYPE_STATION)
		type = NL80211_IFTYPE_P2P_CLIENT;
	wifi_begin(&request, NL80211_CMD_SET_INTERFACE, radio->index);
	netlink_put_u32(&request, NL80211_ATTR_IFTYPE, type);
	const uint8_t has_four = features & WIFI_FOUR_ADDRESSES && type == NL80211_IFTYPE_STATION;
	netlink_put(&request, NL80211_ATTR_4ADDR, &has_four, sizeof(has_four));
	if (wifi_send(&request)) {
		/* A campaign then leaves out what needs this type, such as a mesh. */
		errno = errno == EOPNOTSUPP ? ENOSYS : errno;
		return NULL;
	}
	return wifi_raise_interface(radio->index, radio->address) ? NULL : radio;
}

struct wifi_radio *wifi_find_radio(int index, struct netlink_request *answer)
{
	if (wifi_open_session())
		return NULL;
	wifi_begin(answer, NL80211_CMD_GET_INTERFACE, index);
	if (wifi_send(answer))
		return NULL;

	uint32_t wiphy = wifi_find_u32(wifi_attributes(answer), NL80211_ATTR_WIPHY);
	for (int i = 0; i < WIFI_MOST_RADIOS; i++)
		if (wifi_radios[i].index && wifi_radios[i].wiphy == wiphy)
			return &wifi_radios[i];
	errno = ENODEV;
	return NULL;
}

void wifi_link_address(const struct wifi_radio *radio, int link, uint8_t *address)
{
	memcpy(address, radio->address, WIFI_ADDRESS_SIZE);
	address[4] = link;
}

int wifi_write_ids(long address, const struct wifi_radio *radio, uint32_t wdev)
{
	const uint32_t ids[] = { wdev, radio->wiphy, radio->wiphy,
				 __builtin_bswap32(radio->hwsim_id << 16), radio->hwsim_id };

	return address ? pseudo_write(address, ids, sizeof(ids)) : 0;
}
