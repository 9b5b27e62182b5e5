#include "guest/pseudo/usb/usb_device.h"

#include "guest/pseudo/at_end.h"
#include "guest/pseudo/pseudo.h"
#include "guest/pseudo/side_thread.h"

#include <poll.h>
#include <sched.h>
#include <semaphore.h>
#include <stdlib.h>
#include <sys/socket.h>

#define USB_RESULT_WAIT_MS 2800 /* longer than the thread takes over any order */
#define USB_END_WAIT_MS 300
#define USB_MOST_DESCRIPTORS 1024 /* to close, on a kernel without close_range() */

struct usb_launch {
	struct usb_plan *plan;
	struct usb_port port;
	int orders;
	sem_t done;
};

static unsigned usb_programs, usb_thread_count;

struct usb_plan *usb_plan_new(long speed, long size, long descriptors)
{
	struct usb_plan *plan = calloc(1, sizeof(*plan));

	if (!plan)
		return NULL;
	plan->speed = speed;
	plan->answers.descriptors_size = size;
	errno = EINVAL;
	if ((size_t)size <= sizeof(plan->answers.descriptors) &&
	    !pseudo_read(plan->answers.descriptors, descriptors, size))
		return plan;
	free(plan);
	return NULL;
}

static void usb_close_between(long first, long last)
{
	if (first <= last && syscall(436 /* close_range, since Linux 5.9 */, first, last, 0L))
		for (long fd = first; fd <= last && fd < USB_MOST_DESCRIPTORS; fd++)
			close(fd);
}

static void *usb_run_thread(void *data)
{
	struct usb_launch *shared = data;
	const struct usb_launch launch = *shared;
	const unsigned program = usb_programs;
	const long low = launch.orders < launch.port.socket ? launch.orders : launch.port.socket;
	const long high = launch.orders + launch.port.socket - low;

	/* With descriptors of its own, the thread is safe from what the program closes. */
	const bool is_apart = !unshare(CLONE_FILES);
	if (is_apart) {
		usb_close_between(0, low - 1);
		usb_close_between(low + 1, high - 1);
		usb_close_between(high + 1, INT32_MAX);
	}
	sem_post(&shared->done);
	if (is_apart)
		usb_player_run(launch.plan, &launch.port, launch.orders, &usb_programs, program);
	free(launch.plan);
	__atomic_fetch_sub(&usb_thread_count, 1, __ATOMIC_RELAXED);
	syscall(SYS_futex, &usb_thread_count, FUTEX_WAKE_PRIVATE, 1L);
	return NULL;
}

/* The wait keeps what a driver does when its device leaves from falling into the next program. */
static void usb_end_program(void)
{
	const long until = usb_now_ms() + USB_END_WAIT_MS;

	__atomic_fetch_add(&usb_programs, 1, __ATOMIC_RELAXED);
	for (unsigned count; (count = __atomic_load_n(&usb_thread_count, __ATOMIC_RELAXED)) &&
			     usb_now_ms() < until;)
		syscall(SYS_futex, &usb_thread_count, FUTEX_WAIT_PRIVATE, (long)count,
			&(struct timespec){ 0, 10000000 });
}

static bool usb_start_thread(struct usb_launch *launch)
{
	pthread_t thread;

	sem_init(&launch->done, 0, 0);
	__atomic_fetch_add(&usb_thread_count, 1, __ATOMIC_RELAXED);
	if (side_thread_start(&thread, usb_run_thread, launch)) {
		__atomic_fetch_sub(&usb_thread_count, 1, __ATOMIC_RELAXED);
		return false;
	}
	pthread_detach(thread);
	/* The thread uses @launch until then. */
	while (sem_wait(&launch->done))
		continue;
	return true;
}

int usb_device_start(struct usb_plan *plan)
{
	struct usb_launch launch = { .plan = plan };
	int ends[2];

	if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends)) {
		free(plan);
		return -1;
	}
	launch.orders = ends[1];
	const bool is_plugged = !usb_port_plug(&launch.port, plan->speed);
	const bool has_started = is_plugged && usb_start_thread(&launch);
	close(ends[1]);
	if (is_plugged)
		close(launch.port.socket);
	if (has_started)
		pseudo_at_end(usb_end_program);
	else
		free(plan);
	if (has_started &&
	    !usb_device_order(ends[0], &(struct usb_order){ .kind = USB_ORDER_START }))
		return ends[0];
	close(ends[0]);
	return -1;
}

long usb_device_order(int fd, struct usb_order *order)
{
	const long until = usb_now_ms() + USB_RESULT_WAIT_MS;
	const size_t head = offsetof(struct usb_order, data);
	int type = 0;

	/* Any other socket would never answer. */
	if (getsockopt(fd, SOL_SOCKET, SO_TYPE, &type, &(socklen_t){ sizeof(type) }))
		return -1;
	errno = EBADF;
	if (type != SOCK_SEQPACKET ||
	    send(fd, order, head + order->size, MSG_NOSIGNAL | MSG_DONTWAIT) < 0)
		return -1;
	while (poll(&(struct pollfd){ fd, POLLIN, 0 }, 1, USB_RESULT_WAIT_MS) < 0 &&
	       usb_now_ms() < until)
		continue;

	const ssize_t size = recv(fd, order, sizeof(*order), MSG_DONTWAIT);
	errno = size < (ssize_t)head ? ENODEV : order->error;
	return errno ? -1 : size - (ssize_t)head;
}
