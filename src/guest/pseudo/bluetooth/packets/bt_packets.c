#include "guest/pseudo/bluetooth/packets/bt_packets.h"

#include <poll.h>
#include <sched.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

struct bt_state bt;
pthread_mutex_t bt_lock = PTHREAD_MUTEX_INITIALIZER;

struct bt_link *bt_link_of(unsigned handle)
{
	handle = (handle & 0xfff) - BT_FIRST_HANDLE;
	return handle < 4 && bt.links[handle].is_up ? &bt.links[handle] : NULL;
}

struct bt_channel *bt_channel_of(struct bt_link *link, unsigned own_cid)
{
	for (int i = 0; i < 8; i++)
		if (link->channels[i].psm && link->channels[i].own_cid == own_cid)
			return &link->channels[i];
	return NULL;
}

struct bt_link *bt_link_to(const uint8_t *address, bool is_le)
{
	unsigned number = (address[5] & 2) + is_le;
	struct bt_link *link = &bt.links[number];

	link->handle = BT_FIRST_HANDLE + number;
	link->is_le = is_le;
	if (!link->is_up)
		memmove(link->address, address, 6);
	return link;
}

size_t bt_alter(enum bt_layer layer, unsigned code, uint8_t *body, size_t size)
{
	for (struct bt_rule *rule = bt.rules; rule < bt.rules + bt.rule_count; rule++) {
		if (!rule->armed || rule->layer != layer || (rule->code && rule->code != code) ||
		    rule->skip--)
			continue;
		rule->armed = false;
		if (rule->action == BT_SET && size)
			body[rule->offset % size] = rule->value;
		else if (rule->action == BT_CUT && size)
			size = rule->offset % size;
		/* The kernel waits up to 40 seconds for the controller, and holds a lock. */
		else if (rule->action == BT_DROP && layer < BT_SIGNAL)
			bt.fate = BT_HOLD;
		else
			bt.fate = rule->action;
	}
	return size;
}

void bt_release_held(void)
{
	if (bt.held_size && write(bt.fd, bt.held, bt.held_size) > 0)
		bt.packet_count++;
	bt.held_size = 0;
}

void bt_write(const uint8_t *packet, size_t size)
{
	if (bt.fate == BT_HOLD) {
		bt_release_held();
		memcpy(bt.held, packet, bt.held_size = size);
	} else if (bt.fate != BT_DROP) {
		for (int copies = bt.fate == BT_REPEAT ? 2 : 1; copies; copies--)
			bt.packet_count += write(bt.fd, packet, size) > 0;
	}
	bt.fate = BT_SET;
}

void bt_event(unsigned code, const uint8_t *body, size_t size)
{
	bool is_le = code > BT_LE_EVENT;
	uint8_t packet[4 + 255] = { 4, is_le ? 0x3e : code, 0, code };

	memcpy(packet + 3 + is_le, body, size);
	packet[2] = is_le + bt_alter(BT_EVENT, code, packet + 3 + is_le, size);
	bt_write(packet, 3 + packet[2]);
}

void bt_frame(const struct bt_link *link, unsigned cid, const uint8_t *body, size_t size)
{
	uint8_t packet[sizeof(bt.held)] = { 2, BT_16(link->handle | 0x2000), BT_16(size + 4),
					    BT_16(size), BT_16(cid) };

	memcpy(packet + 9, body, size);
	bt_write(packet, 9 + size);
}

/*
 * Those threads all outrank the worker, so they are done when a few yields in a row come straight
 * back. With a second worker on the processor no yield does, and then only the packets tell.
 */
void bt_settle(void)
{
	unsigned packets = 0;
	long switches = 0;

	for (int quiet = 0, silent = 0; quiet < 6 && silent < 32;) {
		struct rusage usage;

		sched_yield();
		getrusage(RUSAGE_THREAD, &usage);

		unsigned count = __atomic_load_n(&bt.packet_count, __ATOMIC_RELAXED);

		silent = count == packets ? silent + 1 : 0;
		quiet = silent && usage.ru_nivcsw == switches ? quiet + 1 : 0;
		packets = count;
		switches = usage.ru_nivcsw;
	}
}

/* A wait can be over before the guest has run at all, so the kernel gets its turn after each. */
bool bt_wait_for(int fd, short events)
{
	const int step_ms = bt.held_size ? 0 : bt.rule_count || bt.options & BT_NO_AGENT ? 1 : 8;

	for (int steps = 4; steps >= 0; steps--) {
		bt_settle();
		if (poll(&(struct pollfd){ fd, events, 0 }, 1, steps ? step_ms : 0) > 0)
			return true;
	}
	return false;
}
