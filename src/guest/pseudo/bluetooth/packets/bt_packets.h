/* What the Bluetooth controller and its peers know, and how their packets get to the kernel. */
#pragma once
#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* These two give the data and size arguments of a packet. The second fills it up with zeros. */
#define BT_BYTES(...) (const uint8_t[]){ __VA_ARGS__ }, sizeof((const uint8_t[]){ __VA_ARGS__ })
#define BT_PADDED(size, ...) (const uint8_t[size]){ __VA_ARGS__ }, size
#define BT_16(number) (uint8_t)(number), (uint8_t)((number) >> 8)
#define BT_48(at) (at)[0], (at)[1], (at)[2], (at)[3], (at)[4], (at)[5]
#define BT_AT(at) ((at)[0] | (at)[1] << 8)

/* A peer's address ends in one of these numbers. They and the handles are also syzkaller's. */
#define BT_PEER(number) 0xaa, 0xaa, 0xaa, 0xaa, 0xaa, number
#define BT_CLASSIC_PEER 0x10
#define BT_LE_PEER 0x11
#define BT_FIRST_HANDLE 200
#define BT_SCO_HANDLE 210
#define BT_CIS_HANDLE 220
#define BT_BIS_HANDLE 230

/* Each controller has an address of its own, so a bound socket finds no other worker's. */
#define BT_OWN_ADDRESS BT_16(bt.index), 0xbb, 0xbb, 0xbb, 0x0b

#define BT_LE_EVENT 0x3e00
#define BT_MOST_DATA 1000

/* The options of bluetooth_controller(). bt_mgmt_set_up() has those that are only settings. */
enum {
	BT_NO_MGMT = 1 << 0,
	BT_NO_POWER = 1 << 1,
	BT_NO_AGENT = 1 << 2,
	BT_UNCONFIGURED = 1 << 3,
	BT_RAW = 1 << 4,
	BT_LEGACY = 1 << 5,
	BT_LE_ONLY = 1 << 6,
	BT_SMALL_BUFFERS = 1 << 7,
};

/* How its peers behave. */
enum {
	BT_PEER_NO_SSP = 1 << 0,
	BT_PEER_NO_SC = 1 << 1,
	BT_PEER_MITM = 1 << 2,
	BT_PEER_NO_BONDING = 1 << 3,
	BT_PEER_NO_ACKS = 1 << 4,
	BT_PEER_NO_CREDITS = 1 << 5,
	BT_PEER_EXTENDED = 1 << 6,
	BT_PEER_STALLS = 1 << 7,
};

enum bt_layer {
	BT_ANSWER,
	BT_EVENT,
	BT_SIGNAL,
	BT_SMP,
	BT_RFCOMM
};

enum bt_action {
	BT_SET,
	BT_CUT,
	BT_REPEAT,
	BT_HOLD,
	BT_DROP
};

/* What to do to one packet. The arguments of bluetooth_alter(), in their order. */
struct bt_rule {
	uint16_t layer, code, skip, action, offset, value;
	bool armed;
};

struct bt_channel {
	uint16_t psm, cid, own_cid; /* frames to the kernel go to @cid; a free one has no @psm */
	uint8_t mode, has_fcs, is_extended;
	uint8_t sent, received; /* sequence numbers */
};

/* One SMP pairing. An address is followed by its type. */
struct bt_pairing {
	uint8_t request[7], response[7], kernel_address[7], kernel_key[32], kernel_nonce[16];
	bool by_peer, running;
	unsigned round;
};

struct bt_link {
	uint16_t handle;
	uint8_t address[7];
	bool is_up, is_le, is_central; /* the kernel is */
	bool is_encrypted, kernel_authenticates, kernel_began_rfcomm;
	uint8_t identifier;  /* of the kernel's last signalling request */
	uint8_t frame[96];   /* the start of the one that is arriving */
	unsigned frame_size; /* so far */
	struct bt_channel channels[8], *newest;
	struct bt_pairing pairing;
};

extern struct bt_state {
	int fd; /* has this number in the worker and in the controller's thread */
	uint16_t index;
	unsigned options, peer, packet_count;
	uint8_t peer_io;
	uint32_t passkey;
	uint8_t features[8], le_features[8], commands[64];
	struct bt_link links[4];
	struct bt_rule rules[8];
	unsigned rule_count;
	enum bt_action fate; /* of the next packet */
	uint8_t held[BT_MOST_DATA + 16];
	size_t held_size;

	/* What the kernel's commands have set. */
	bool has_ssp, has_sc, is_scanning;
	uint8_t own_type, random_address[6], invited[7], sco_type;
	unsigned scan_count;
} bt;

/* Guards bt, and must be held for all of these functions but the last two. */
extern pthread_mutex_t bt_lock;

/* Both return NULL if there is none. */
struct bt_link *bt_link_of(unsigned handle);
struct bt_channel *bt_channel_of(struct bt_link *link, unsigned own_cid);

/* The link that a peer has or would have. */
struct bt_link *bt_link_to(const uint8_t *address, bool is_le);

/* Applies the program's rules to the @body of the next packet, and returns its new size. */
size_t bt_alter(enum bt_layer layer, unsigned code, uint8_t *body, size_t size);

void bt_write(const uint8_t *packet, size_t size);
void bt_release_held(void);
void bt_event(unsigned code, const uint8_t *body, size_t size);
void bt_frame(const struct bt_link *link, unsigned cid, const uint8_t *body, size_t size);

/* Lets the kernel's threads and the controller run until they have nothing left to do. */
void bt_settle(void);

/* The same, and waits a little for the @events of poll(), which the program may have ruled out. */
bool bt_wait_for(int fd, short events);
