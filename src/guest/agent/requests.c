#include "guest/agent/requests.h"

#include "base/autoclose.h"
#include "guest/agent/features.h"
#include "guest/agent/setup.h"
#include "guest/agent/watches.h"
#include "guest/executor/listing.h"
#include "guest/pseudo/process/reload_module.h"
#include "guest/runtime/inject.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/sysmacros.h>

#define POLL_US 1000

static int64_t reopen(int *fd, const char *path, int flags)
{
	close_fd(fd);
	*fd = open(path, flags | O_CLOEXEC, 0700);
	return *fd;
}

int64_t requests_read(int fd, uint8_t *data, size_t size)
{
	size_t total = 0;
	ssize_t got = 0;

	while (total < size && (got = read(fd, data + total, size - total)) > 0)
		total += got;
	return got < 0 ? got : (int64_t)total;
}

static void keep_module(const char *name, const char *parameters)
{
	char path[PATH_MAX];

	mkdir(RELOAD_FOLDER, 0755);
	snprintf(path, sizeof(path), RELOAD_FOLDER "/%s.ko", name);
	link(REQUESTS_SCRATCH_FILE, path);
	snprintf(path, sizeof(path), RELOAD_FOLDER "/%s.parameters", name);
	mknod(path, S_IFREG | 0644, 0);
	write_setting(path, parameters);
}

static int64_t load_module(int *fd, const char *parameters)
{
	/* The kernel refuses a module that is still open for writing. */
	if (reopen(fd, REQUESTS_SCRATCH_FILE, O_RDONLY) < 0)
		return -1;
	unlink(REQUESTS_SCRATCH_FILE);
	/* Or each tunnel driver would add a device to every program's network namespace. */
	write_setting("/proc/sys/net/core/fb_tunnels_only_for_init_net", "2");
	return syscall(SYS_finit_module, *fd, parameters, 0);
}

static int make_node(const struct wire_node *node)
{
	return mknod(node->path, S_IFCHR | 0600, makedev(node->major, 0));
}

/* Returns -1 and sets errno on failure. */
static int64_t serve(struct wire_mailbox *mailbox, int *fd, struct kprobes *kprobes)
{
	switch (mailbox->request) {
	case WIRE_FEATURES:
		return features_detect();
	case WIRE_LIST:
		listing_write(reopen(fd, REQUESTS_SCRATCH_FILE, O_RDWR | O_CREAT | O_TRUNC),
			      (const char *)mailbox->data);
		return lseek(*fd, 0, SEEK_SET);
	case WIRE_OPEN:
		return reopen(fd, (const char *)mailbox->data, O_RDONLY);
	case WIRE_CREATE:
		return reopen(fd, REQUESTS_SCRATCH_FILE, O_WRONLY | O_CREAT | O_TRUNC);
	case WIRE_READ:
		return requests_read(*fd, mailbox->data, sizeof(mailbox->data));
	case WIRE_WRITE:
		return write(*fd, mailbox->data, mailbox->length);
	case WIRE_KEEP_MODULE:
		keep_module((const char *)mailbox->data,
			    strchr((const char *)mailbox->data, '\0') + 1);
		return 0;
	case WIRE_LOAD_MODULE:
		return load_module(fd, (const char *)mailbox->data);
	case WIRE_MAKE_NODE:
		return make_node((void *)mailbox->data);
	case WIRE_PREPARE:
		setup_for_programs();
		return 0;
	case WIRE_ATTACH:
		errno = -kprobes_attach(kprobes, (void *)mailbox->data);
		return errno ? -1 : 0;
	case WIRE_START:
		return 0;
	default:
		errno = EINVAL;
		return -1;
	}
}

struct wire_start requests_serve(struct wire_mailbox *mailbox, struct wire_board **board)
{
	autoclose int fd = -1;
	struct wire_start start = { 0 };
	struct kprobes kprobes = { .map = -1 };

	while (!start.lane_count) {
		uint32_t asked = wire_load(&mailbox->asked);

		if (asked == mailbox->answered) {
			usleep(POLL_US);
			continue;
		}
		if (mailbox->request == WIRE_START)
			memcpy(&start, mailbox->data, sizeof(start));
		int64_t answer = serve(mailbox, &fd, &kprobes);
		mailbox->answer = answer < 0 ? -errno : answer;
		wire_store(&mailbox->answered, asked);
	}
	close_fd(&kprobes.map);
	*board = kprobes.board;
	return start;
}
