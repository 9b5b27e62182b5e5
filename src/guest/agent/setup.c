#include "guest/agent/setup.h"

#include "base/autoclose.h"
#include "guest/cleanup/cleanup.h"
#include "guest/runtime/inject.h"
#include "guest/runtime/isolate.h"
#include "guest/runtime/network.h"

#include <fcntl.h>
#include <glob.h>
#include <linux/random.h>
#include <netinet/udp.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/mount.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <termios.h>

#define IVSHMEM_ALIAS "pci:v00001AF4d00001110"
#define RINGS_WINDOW 2

static const struct file_system {
	const char *type, *folder, *options;
	const char *needed; /* the complaint, if we cannot do without it */
} file_systems[] = {
	{ "proc", "/proc", NULL, "the kernel lacks CONFIG_PROC_FS" },
	{ "devpts", "/dev/pts", NULL, NULL },
	{ "debugfs", "/sys/kernel/debug", NULL, NULL },
	{ "cgroup2", "/sys/fs/cgroup", NULL, NULL },
	{ "tmpfs", CLEANUP_WORK_FOLDER, "size=64m,nr_inodes=16k", NULL },
	{ "mqueue", CLEANUP_QUEUE_FOLDER, NULL, NULL },
};

static const struct setting {
	const char *path, *value;
} settings[] = {
	/* Only now, so that a warning at boot does not stop the kernel from being fuzzed. */
	{ "/proc/sys/kernel/panic_on_warn", "1" },
	/* Whatever the kernel's arguments say, warnings must reach the console. */
	{ "/proc/sys/kernel/printk", "7" },
	/* A worker's own fault is no news, and the serial port is slow. */
	{ "/proc/sys/debug/exception-trace", "0" },
	/* There is no modprobe, and each try to run it would cost a process. */
	{ "/proc/sys/kernel/modprobe", "\n" },
	/* Or XFS prints a stack for each damaged block that it rightly refuses. */
	{ "/proc/sys/fs/xfs/error_level", "0" },
	/* A played keyboard can press any key, and some would stop the guest. */
	{ "/proc/sys/kernel/sysrq", "0" },
	{ "/proc/sys/kernel/ctrl-alt-del", "0" },
	/* A reset drops the commands that this disk has put off, and they then hang for 30 s. */
	{ "/sys/bus/pseudo/drivers/scsi_debug/delay", "0" },
};

/*
 * The first user of each of these makes the kernel patch its own text, and the last one patches
 * it back, at the price of hundreds of address-space switches. One idle user keeps them on.
 */
static const struct held_option {
	int family, level, name, value;
} held_options[] = {
	{ AF_INET, SOL_SOCKET, SO_TIMESTAMP, 1 },
	{ AF_INET, SOL_UDP, UDP_GRO, 1 },
	{ AF_INET6, SOL_UDP, UDP_GRO, 1 },
};

void setup_give_up(const char *why)
{
	dprintf(STDERR_FILENO, WIRE_AGENT_PREFIX "%s\n", why);
	tcdrain(STDERR_FILENO);
	_exit(1);
}

static void mount_file_system(const struct file_system *fs)
{
	mkdir(fs->folder, 0777);
	if (mount(fs->type, fs->folder, fs->type, 0, fs->options) && errno != EBUSY && fs->needed)
		setup_give_up(fs->needed);
}

static struct wire_shared *map_rings(int folder, const char *name, off_t offset, size_t size)
{
	autoclose int fd = openat(folder, name, O_RDWR | O_CLOEXEC);
	struct wire_shared *shared =
		mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, offset);

	return shared != MAP_FAILED && shared->magic == WIRE_MAGIC ? shared : NULL;
}

/* Each line of the file gives the start, the end and the flags of one of the device's windows. */
static off_t rings_address(int device)
{
	autoclose int fd = openat(device, "resource", O_RDONLY | O_CLOEXEC);
	char text[256] = "", *at = text;
	off_t address = 0;

	if (read(fd, text, sizeof(text) - 1) > 0)
		for (int i = 0; i <= 3 * RINGS_WINDOW; i++)
			address = strtoull(at, &at, 16);
	return address;
}

/*
 * The shared memory behind the PCI device in @folder, or NULL if it is another device. Sysfs maps
 * it uncached. So does /dev/mem, unless the kernel was started with nopat.
 */
static struct wire_shared *map_device(const char *folder, size_t size)
{
	autoclose int device = open(folder, O_PATH | O_CLOEXEC);
	autoclose int alias_fd = openat(device, "modalias", O_RDONLY | O_CLOEXEC);
	char alias[sizeof(IVSHMEM_ALIAS)] = "";

	if (read(alias_fd, alias, sizeof(alias) - 1) < 0 || strcmp(alias, IVSHMEM_ALIAS) != 0)
		return NULL;
	/* This one shows that the memory is ours, before we go by its address. */
	struct wire_shared *uncached = map_rings(device, "resource2", 0, size);
	struct wire_shared *cached =
		uncached ? map_rings(AT_FDCWD, "/dev/mem", rings_address(device), size) : NULL;

	if (cached)
		munmap(uncached, size);
	else if (uncached)
		uncached->rings_are_uncached = true;
	return cached ?: uncached;
}

struct wire_shared *setup_map_shared(size_t size)
{
	struct wire_shared *shared = NULL;
	glob_t devices;

	mount_file_system(
		&(struct file_system){ "sysfs", "/sys", NULL, "the kernel lacks CONFIG_SYSFS" });
	mount_file_system(&(struct file_system){ "devtmpfs", "/dev", NULL,
						 "the kernel lacks CONFIG_DEVTMPFS" });
	if (glob("/sys/bus/pci/devices/*", 0, NULL, &devices))
		setup_give_up("the kernel sees no PCI device: it needs CONFIG_PCI");
	for (size_t i = 0; i < devices.gl_pathc && !shared; i++)
		shared = map_device(devices.gl_pathv[i], size);
	globfree(&devices);
	if (!shared)
		setup_give_up("cannot map the host's shared memory: turn off kernel lockdown");
	return shared;
}

/* Until the kernel thinks that it has entropy, each read of it spins for a long time. */
static void credit_entropy(void)
{
	autoclose int fd = open("/dev/urandom", O_WRONLY | O_CLOEXEC);

	ioctl(fd, RNDADDTOENTCNT, &(int){ 256 });
}

void setup_system(void)
{
	for (size_t i = 0; i < sizeof(file_systems) / sizeof(*file_systems); i++)
		mount_file_system(&file_systems[i]);
	raise_loopback();
	credit_entropy();
}

void setup_for_programs(void)
{
	/* Only now, since it is often a module. */
	mount_file_system(&(struct file_system){ "configfs", "/sys/kernel/config", NULL, NULL });
	for (size_t i = 0; i < sizeof(settings) / sizeof(*settings); i++)
		write_setting(settings[i].path, settings[i].value);
	set_up_network();
	inject_prepare();
	for (size_t i = 0; i < sizeof(held_options) / sizeof(*held_options); i++) {
		const struct held_option *option = &held_options[i];

		/* Never closed. Workers close their copies before the first program. */
		setsockopt(socket(option->family, SOCK_DGRAM, 0), option->level, option->name,
			   &option->value, sizeof(option->value));
	}
}
