#include "guest/pseudo/bluetooth/controller/bt_controller.h"

#include "guest/pseudo/at_end.h"
#include "guest/pseudo/bluetooth/controller/bt_commands.h"
#include "guest/pseudo/bluetooth/controller/bt_links.h"
#include "guest/pseudo/bluetooth/controller/bt_mgmt.h"
#include "guest/pseudo/bluetooth/peer/bt_l2cap.h"
#include "guest/pseudo/side_thread.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/syscall.h>
#include <unistd.h>

/* The one signal that no program sends to itself. */
#define BT_STOP_SIGNAL 64

/* After so long without a packet, a held one is sent and the peers advertise again. */
#define BT_IDLE_MS 100

/* The peers fall silent after this, which ends any exchange that would go on for ever. */
#define BT_MOST_PACKETS 3000

static pthread_mutex_t bt_plug_lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_t bt_thread;
static bool bt_is_plugged;

static void bt_take_packet(const uint8_t *packet)
{
	struct bt_link *link = bt_link_of(BT_AT(packet + 1));

	bt.packet_count++;
	if (packet[0] == 1)
		bt_answer_command(packet + 1);
	if ((packet[0] == 2 || packet[0] == 5) && !(bt.peer & BT_PEER_STALLS))
		bt_event(0x13, BT_BYTES(1, packet[1], packet[2] & 0x0f, BT_16(1)));
	if (packet[0] == 2 && link && bt.packet_count < BT_MOST_PACKETS)
		bt_l2cap_receive(link, packet + 1);
}

/*
 * With descriptors of its own, the controller outlasts whatever the program closes, and is still
 * there when the program's sockets end. It goes with this thread, so also if the worker is killed.
 */
static void *bt_serve(void *data)
{
	sigset_t stop;

	if (unshare(CLONE_FILES))
		return data;
	syscall(436 /* close_range, since Linux 5.9 */, 0L, bt.fd - 1L, 0L);
	syscall(436, bt.fd + 1L, ~0u, 0L);
	setpriority(PRIO_PROCESS, syscall(SYS_gettid), -20);
	sigemptyset(&stop);
	sigaddset(&stop, BT_STOP_SIGNAL);

	struct pollfd fds[] = { { bt.fd, POLLIN, 0 },
				{ bt_mgmt_open(), POLLIN, 0 },
				{ signalfd(-1, &stop, 0), POLLIN, 0 } };

	for (bool goes_on = fds[2].fd >= 0; goes_on;) {
		uint8_t packet[BT_MOST_DATA + 8] = { 0 };
		bool is_idle = !poll(fds, 3, BT_IDLE_MS);

		pthread_mutex_lock(&bt_lock);
		/* The signal first ends the holding of a packet, and then the thread. */
		if (fds[2].revents)
			goes_on = bt.held_size &&
				  read(fds[2].fd, &(struct signalfd_siginfo){ 0 }, 128) > 0;
		if (is_idle || fds[2].revents)
			bt_release_held();
		if (is_idle) {
			bt_advertise();
			/* Even with no scan, the kernel may be waiting for a report, under a lock.
			 */
			bt_write(BT_BYTES(4, 0x3e, 2, 0x0d, 0));
		}
		/* First, since the passkey that the kernel shows is needed for the next packet. */
		if (fds[1].revents)
			bt_mgmt_be_agent(fds[1].fd);
		else if (fds[0].revents && read(bt.fd, packet, sizeof(packet)) > 0)
			bt_take_packet(packet);
		pthread_mutex_unlock(&bt_lock);
	}
	/* The thread's own end would close them only after it has been joined. */
	for (int i = 2; i >= 0; i--)
		close(fds[i].fd);
	return data;
}

static int bt_plug(const struct bt_plan *plan, int control)
{
	uint8_t created[4] = { 0xff, (plan->options & BT_UNCONFIGURED ? 0x40 : 0) |
					     (plan->options & BT_RAW ? 0x80 : 0) };

	bt.options = plan->options;
	bt.peer = plan->peer;
	bt.peer_io = plan->peer_io;
	bt_choose_features();
	for (unsigned i = 0; i < plan->flip_count; i++) {
		unsigned byte = plan->flips[i] / 8 % 80;
		uint8_t *bits = byte < 8    ? &bt.features[byte]
				: byte < 16 ? &bt.le_features[byte - 8]
					    : &bt.commands[byte - 16];

		*bits ^= 1 << plan->flips[i] % 8;
	}
	if (write(bt.fd, created, 2) < 0 || read(bt.fd, created, 4) < 0)
		return -1;
	bt.index = BT_AT(created + 2);
	if (side_thread_start(&bt_thread, bt_serve, NULL))
		return -1;
	bt_is_plugged = true;
	return bt_mgmt_set_up(control, plan->io_capability);
}

int bt_start(const char *device, const struct bt_plan *plan)
{
	int result = 0;

	pthread_mutex_lock(&bt_plug_lock);
	if (!bt_is_plugged) {
		pseudo_at_end(bt_stop);
		bt.fd = open(device, O_RDWR | O_NONBLOCK);

		int control = bt.fd < 0 ? -1 : bt_mgmt_open();

		result = control < 0 ? -1 : bt_plug(plan, control);
		if (control >= 0)
			close(control);
	}
	pthread_mutex_unlock(&bt_plug_lock);
	return result ?: bt.index;
}

void bt_stop(void)
{
	pthread_mutex_lock(&bt_plug_lock);
	if (bt_enter()) {
		/* A command that is left unanswered would keep the device for seconds. */
		bt.rule_count = 0;
		if (bt.held_size)
			pthread_kill(bt_thread, BT_STOP_SIGNAL);
		bt_leave();
		bt_is_plugged = false;
		close(bt.fd);
		pthread_kill(bt_thread, BT_STOP_SIGNAL);
		pthread_join(bt_thread, NULL);
	}
	pthread_mutex_lock(&bt_lock);
	memset(&bt, 0, sizeof(bt));
	pthread_mutex_unlock(&bt_lock);
	pthread_mutex_unlock(&bt_plug_lock);
}

bool bt_enter(void)
{
	pthread_mutex_lock(&bt_lock);
	if (bt_is_plugged)
		return true;
	pthread_mutex_unlock(&bt_lock);
	errno = ENODEV;
	return false;
}

void bt_leave(void)
{
	pthread_mutex_unlock(&bt_lock);
	bt_settle();
}

void bt_await_kernel(void)
{
	bt_leave();
	pthread_mutex_lock(&bt_lock);
}
