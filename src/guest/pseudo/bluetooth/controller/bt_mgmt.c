#include "guest/pseudo/bluetooth/controller/bt_mgmt.h"

#include <errno.h>
#include <poll.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <unistd.h>

#define BT_NO_INDEX 0xffff
#define BT_SET_UP_MS 1500
#define BT_EXPERIMENT 0x4a

/* Commands to a new controller. Each is sent if its option is given, or if it @is_usual and not. */
static const struct bt_setting {
	unsigned option;
	bool is_usual;
	uint8_t opcode, size, parameters[18];
} bt_settings[] = {
	{ 1 << 8, true, 0x0d, 1, { 1 } },       /* LE */
	{ 1 << 9, true, 0x0b, 1, { 1 } },       /* simple pairing */
	{ 1 << 10, true, 0x2d, 1, { 1 } },      /* Secure Connections */
	{ 1 << 11, true, 0x09, 1, { 1 } },      /* bondable */
	{ 1 << 12, true, 0x07, 1, { 1 } },      /* connectable */
	{ 1 << 13, false, 0x06, 3, { 1 } },     /* discoverable */
	{ 1 << 14, false, 0x29, 1, { 2 } },     /* advertising */
	{ 1 << 15, false, 0x2e, 1, { 2 } },     /* debug keys */
	{ 1 << 16, false, 0x2f, 17, { 1, 1 } }, /* privacy */
	{ 1 << 17, false, BT_EXPERIMENT, 17,    /* addresses are resolved in the controller */
	  "\x04\x00\x13\xac\x42\x02\xde\xb3\xea\x11\x73\xc2\x48\xa1\xc0\x15\x01" },
	{ 1 << 18, true, BT_EXPERIMENT, 17, /* mesh */
	  "\x76\x6e\xf3\xe8\x24\x5f\x05\xbf\x8d\x4d\x03\x7a\xd7\x63\xe4\x2c\x01" },
	{ BT_NO_POWER, true, 0x05, 1, { 1 } },
};

int bt_mgmt_open(void)
{
	const uint16_t address[] = { BT_AF, BT_NO_INDEX, 3 };
	int fd = socket(BT_AF, SOCK_RAW | SOCK_NONBLOCK, 1);

	if (fd < 0 || !bind(fd, (const struct sockaddr *)address, sizeof(address)))
		return fd;
	close(fd);
	return -1;
}

static bool bt_mgmt_read(int fd, uint8_t event[32])
{
	return recv(fd, event, 32, MSG_DONTWAIT) >= 6;
}

/* Returns whether there is an event. */
static bool bt_mgmt_await(int fd, int wait_ms)
{
	return poll(&(struct pollfd){ fd, POLLIN, 0 }, 1, wait_ms) > 0 || bt_wait_for(fd, POLLIN);
}

static bool bt_mgmt_send(int fd, unsigned opcode, unsigned index, const uint8_t *parameters,
			 size_t size)
{
	uint8_t command[6 + BT_MOST_DATA] = { BT_16(opcode), BT_16(index), BT_16(size) };

	memcpy(command + 6, parameters, size);
	return send(fd, command, 6 + size, MSG_NOSIGNAL) > 0;
}

int bt_mgmt_request(int fd, unsigned opcode, unsigned index, const uint8_t *parameters, size_t size,
		    int wait_ms)
{
	uint8_t event[32];

	/* The answer to a command that was left pending must not pass for this one's. */
	while (bt_mgmt_read(fd, event))
		;
	if (!bt_mgmt_send(fd, opcode, index, parameters, size))
		return -1;
	while (bt_mgmt_await(fd, wait_ms) && bt_mgmt_read(fd, event))
		if (BT_AT(event) <= 2 && BT_AT(event + 6) == (uint16_t)opcode)
			return event[8];
	errno = EINPROGRESS;
	return -1;
}

int bt_mgmt_set_up(int fd, uint8_t io_capability)
{
	/* After a rule has made an answer fail, the kernel says nothing more. */
	const int wait_ms = bt.rule_count ? BT_SET_UP_MS / 10 : BT_SET_UP_MS;
	uint8_t event[32];

	do {
		errno = ETIMEDOUT;
		if (!bt_mgmt_await(fd, wait_ms) || !bt_mgmt_read(fd, event))
			return -1;
	} while ((event[0] != 0x04 && event[0] != 0x1d) || BT_AT(event + 2) != bt.index);
	/* ISO sockets, for the whole kernel. */
	bt_mgmt_request(fd, BT_EXPERIMENT, BT_NO_INDEX,
			BT_BYTES(0x3e, 0xe0, 0xb4, 0xfd, 0xdd, 0xd6, 0x85, 0x98, 0x6a, 0x49, 0xe0,
				 0x05, 0x88, 0xf1, 0xba, 0x6f, 1),
			0);
	if (bt.options & BT_NO_MGMT) {
		int raw = socket(BT_AF, SOCK_RAW, 1);

		ioctl(raw, _IOW('H', 201, int) /* HCIDEVUP */, (long)bt.index);
		close(raw);
		return 0;
	}
	bt_mgmt_request(fd, 0x18, bt.index, &io_capability, 1, 0);
	for (size_t i = 0; i < sizeof(bt_settings) / sizeof(*bt_settings); i++) {
		const struct bt_setting *setting = &bt_settings[i];

		if (!(bt.options & setting->option) == setting->is_usual)
			bt_mgmt_request(fd, setting->opcode, bt.index, setting->parameters,
					setting->size, wait_ms);
	}
	bt_settle();
	return 0;
}

void bt_mgmt_be_agent(int fd)
{
	uint8_t event[32];

	while (bt_mgmt_read(fd, event)) {
		/* The peer's address and its type, and a PIN of four zeros or the passkey 0. */
		const uint8_t reply[24] = { BT_48(event + 6), event[12], event[0] == 0x0e ? 4 : 0 };

		if (BT_AT(event + 2) != bt.index)
			continue;
		if (event[0] == 0x17)
			memcpy(&bt.passkey, event + 13, 4);
		if (bt.options & BT_NO_AGENT)
			continue;
		if (event[0] == 0x0e)
			bt_mgmt_send(fd, 0x16, bt.index, reply, 24);
		else if (event[0] == 0x0f)
			bt_mgmt_send(fd, 0x1c, bt.index, reply, 7);
		else if (event[0] == 0x10)
			bt_mgmt_send(fd, 0x1e, bt.index, reply, 11);
	}
}
