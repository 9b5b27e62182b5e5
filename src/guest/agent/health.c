#include "guest/agent/health.h"

#include "base/autoclose.h"
#include "guest/agent/kmemleak.h"
#include "guest/agent/requests.h"
#include "guest/runtime/inject.h"

#include <fcntl.h>
#include <glob.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define LONGEST_RECORD 8192
#define NEXT_PIECE_MS 1000
#define FIRST_USER_PRIORITY 8 /* the kernel's facility is 0, and no program can claim it */

int64_t health_now_ms(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

static void publish_taint(const struct health *health)
{
	char text[24] = "";

	if (pread(health->taint, text, sizeof(text) - 1, 0) > 0)
		wire_store(&health->shared->taint, strtoul(text, NULL, 10));
}

void health_start(struct health *health, struct wire_shared *shared)
{
	*health = (struct health){
		.shared = shared,
		.leaks = -1,
		.log = open("/dev/kmsg", O_RDONLY | O_NONBLOCK | O_CLOEXEC),
		.taint = open("/proc/sys/kernel/tainted", O_RDONLY | O_CLOEXEC),
	};
	lseek(health->log, 0, SEEK_END);
	/* This also refuses new readers, so it comes after the open. */
	write_setting("/proc/sys/kernel/printk_devkmsg", "off\n");
	publish_taint(health);
	memory_start(&health->memory, &shared->memory);
}

/* A record reads "PRIORITY,NUMBER,TIME,FLAGS;TEXT\n", with any newline in the text escaped. */
static int64_t copy_log(int log, char *out, size_t room)
{
	char record[LONGEST_RECORD + 1];
	size_t length = 0;

	while (room - length >= LONGEST_RECORD) {
		ssize_t got = read(log, record, LONGEST_RECORD);

		/* After EPIPE, which says that some were overwritten, the host cannot rule one out.
		 */
		if (got <= 0)
			return got < 0 && errno != EAGAIN ? -errno : (int64_t)length;
		record[got] = '\0';
		const char *text = strchr(record, ';');
		if (text && strtoul(record, NULL, 10) < FIRST_USER_PRIORITY)
			length = (char *)mempcpy(out + length, text + 1, strcspn(text, "\n")) - out;
	}
	return length;
}

/* Root can suspend a mapped disk, and a failed resume leaves it so. Its I/O then rightly waits. */
static bool has_suspended_disk(void)
{
	bool any = false;
	glob_t flags;

	if (glob("/sys/block/dm-*/dm/suspended", 0, NULL, &flags))
		return false;
	for (size_t i = 0; i < flags.gl_pathc && !any; i++) {
		autoclose int fd = open(flags.gl_pathv[i], O_RDONLY | O_CLOEXEC);
		char flag;

		any = read(fd, &flag, 1) == 1 && flag == '1';
	}
	globfree(&flags);
	return any;
}

static int64_t copy_stacks(pid_t group, char *out, size_t room)
{
	size_t length = 0;
	glob_t stacks;

	if (!group || has_suspended_disk())
		return -ESRCH;
	if (glob("/proc/[0-9]*/task/*/stack", 0, NULL, &stacks))
		return 0;
	for (size_t i = 0; i < stacks.gl_pathc; i++) {
		pid_t pid = strtol(stacks.gl_pathv[i] + strlen("/proc/"), NULL, 10);

		if (pid != group && getpgid(pid) != group)
			continue;
		autoclose int fd = open(stacks.gl_pathv[i], O_RDONLY | O_CLOEXEC);
		ssize_t got = read(fd, out + length, room - length);
		length += got > 0 ? got : 0;
	}
	globfree(&stacks);
	return length;
}

static int64_t copy_leaks(struct health *health, uint8_t *out, size_t room)
{
	const int list = health->leaks < 0 ? kmemleak_scan() : health->leaks;

	if (list < 0)
		return list;
	health->leaks = list;

	const int64_t length = requests_read(list, out, room);
	if (length <= 0)
		close_fd(&health->leaks);
	return length;
}

static bool answer(struct health *health, pid_t lingering)
{
	struct wire_mailbox *mailbox = &health->shared->mailbox;
	const uint32_t asked = wire_load(&mailbox->asked);
	const size_t room = sizeof(mailbox->data);

	if (asked == mailbox->answered)
		return false;
	if (mailbox->request == WIRE_STUCK_STACKS)
		mailbox->answer = copy_stacks(lingering, (char *)mailbox->data, room);
	else if (mailbox->request == WIRE_LEAKS)
		mailbox->answer = copy_leaks(health, mailbox->data, room);
	else
		mailbox->answer = copy_log(health->log, (char *)mailbox->data, room);
	wire_store(&mailbox->answered, asked);
	return true;
}

void health_look(struct health *health, pid_t lingering)
{
	publish_taint(health);
	memory_look(&health->memory);
	answer(health, lingering);
	/* A list of leaks may have many pieces, and the next look is far off. */
	for (int ms = 0; health->leaks >= 0 && ms < NEXT_PIECE_MS; usleep(1000))
		ms = answer(health, lingering) ? 0 : ms + 1;
}
