#include "guest/cleanup/cleanup.h"

#include "base/autoclose.h"
#include "guest/cleanup/veth_pairs.h"
#include "guest/pseudo/disks/disk_cycle.h"
#include "guest/pseudo/netfilter/held_packets.h"
#include "guest/runtime/lockers.h"
#include "guest/runtime/reset_signals.h"
#include "guest/runtime/tap.h"
#include "wire/shared.h"

#include <dirent.h>
#include <fcntl.h>
#include <sched.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>

#define DEEPEST_FOLDER 16
#define HOME_NETWORK_DESCRIPTOR 224

/* In programs: enough for lifetimes to overlap, and too few for a port to stay taken long. */
#define LOCKER_LIFE 8

_Static_assert(DISK_MAPPINGS_ADDRESS == WIRE_DATA_ADDRESS + WIRE_MAPPING_OFFSET &&
		       DISK_MAPPINGS_SIZE == WIRE_DATA_SIZE - WIRE_MAPPING_OFFSET,
	       "an unmount replaces the same mappings");

static int map_data(size_t offset)
{
	void *start = (void *)(WIRE_DATA_ADDRESS + offset);

	return mmap(start, WIRE_DATA_SIZE - offset, PROT_READ | PROT_WRITE,
		    MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED | MAP_NORESERVE, -1, 0) == start
		       ? 0
		       : -errno;
}

int cleanup_map_data(void)
{
	return map_data(0);
}

/* Removes all that is in a folder. It follows no link, so it cannot leave the folder. */
static int empty_folder(int parent, const char *name, int depth)
{
	autoclose int fd = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
	_Alignas(struct dirent64) char entries[1024];
	ssize_t size;

	if (fd < 0 || depth > DEEPEST_FOLDER)
		return -ENOTEMPTY;
	while ((size = getdents64(fd, entries, sizeof(entries))) > 0) {
		const struct dirent64 *entry;

		for (ssize_t at = 0; at < size; at += entry->d_reclen) {
			entry = (const void *)(entries + at);
			int flags = entry->d_type == DT_DIR ? AT_REMOVEDIR : 0;

			if (!strcmp(entry->d_name, ".") || !strcmp(entry->d_name, "..") ||
			    !unlinkat(fd, entry->d_name, flags))
				continue;
			if (!flags || empty_folder(fd, entry->d_name, depth + 1) ||
			    unlinkat(fd, entry->d_name, flags))
				return -ENOTEMPTY;
		}
		/* There was room for any entry, so that was the last one. */
		if (size + sizeof(*entry) < sizeof(entries))
			break;
	}
	return 0;
}

static int reset_files(const struct cleanup *cleanup)
{
	return chdir(cleanup->folder) ? -errno : empty_folder(AT_FDCWD, ".", 0);
}

void cleanup_keep_network(void)
{
	autoclose int network = open("/proc/self/ns/net", O_RDONLY);

	dup2(network, HOME_NETWORK_DESCRIPTOR);
}

/* A worker that may not has never left. */
static int rejoin_network(void)
{
	return setns(HOME_NETWORK_DESCRIPTOR, CLONE_NEWNET) && errno != EPERM ? -errno : 0;
}

static void age_lockers(struct cleanup *cleanup, unsigned leaves)
{
	if (leaves & WIRE_LEAVES_LOCKERS && !cleanup->locker_life)
		cleanup->locker_life = 1 + LOCKER_LIFE;
	if (leaves & WIRE_LEAVES_PROCESS && cleanup->locker_life)
		cleanup->locker_life = 1;
	if (cleanup->locker_life && !--cleanup->locker_life)
		lockers_empty();
}

void cleanup_start(struct cleanup *cleanup, unsigned lane)
{
	*cleanup = (struct cleanup){ .lane = lane };
	tap_close_others();
	tap_reset(lane); /* the last worker may have died in a program */
	unblock_signals();
	/* A program can make its folder impossible to empty. Then take the next one. */
	for (unsigned attempt = 0; attempt < 1000; attempt++) {
		snprintf(cleanup->folder, sizeof(cleanup->folder), CLEANUP_WORK_FOLDER "/%u.%u",
			 lane, attempt);
		mkdir(cleanup->folder, 0777);
		if (reset_files(cleanup) == 0)
			return;
	}
}

void cleanup_close_descriptors(unsigned leaves)
{
	if (leaves & WIRE_LEAVES_SIGNALS)
		reset_signals();
	tap_close_others();
}

int cleanup_run(struct cleanup *cleanup, unsigned leaves)
{
	int error = 0;

	if (leaves & WIRE_LEAVES_TAP)
		tap_reset(cleanup->lane);
	if (leaves & WIRE_LEAVES_NETWORK) {
		veth_pairs_take_down();
		held_packets_drop();
	}
	age_lockers(cleanup, leaves);
	if (leaves & WIRE_LEAVES_QUEUES)
		empty_folder(AT_FDCWD, CLEANUP_QUEUE_FOLDER, 0);
	if (leaves & WIRE_LEAVES_PROCESS)
		return -ESTALE;
	if (leaves & (WIRE_LEAVES_MAPPINGS | WIRE_LEAVES_PINS))
		error = map_data(leaves & WIRE_LEAVES_PINS ? 0 : WIRE_MAPPING_OFFSET);
	if (leaves & WIRE_LEAVES_NETWORK && !error)
		error = rejoin_network();
	if (leaves & WIRE_LEAVES_FILES && !error)
		error = reset_files(cleanup);
	return error;
}
