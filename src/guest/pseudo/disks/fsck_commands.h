/* How each file system's own checker is run on an image, which it leaves as it is. */
#pragma once
#include <stddef.h>
#include <string.h>

struct fsck_command {
	const char *type, *command;
	int faults; /* the bits of its exit status that say so */
};

/* NULL if there is none. */
__attribute__((unused)) static inline const struct fsck_command *fsck_command_for(const char *type)
{
	static const struct fsck_command commands[] = {
		/* clang-format off */
		{ "btrfs",   "btrfs check --readonly", 1 },
		{ "erofs",   "fsck.erofs --extract",   1 },
		{ "exfat",   "fsck.exfat -n",          4 },
		{ "ext4",    "e2fsck -fn",             4 },
		{ "f2fs",    "fsck.f2fs -f --dry-run", 0xff },
		{ "hfsplus", "fsck.hfsplus -fn",       8 },
		{ "jfs",     "fsck.jfs -fn",           4 },
		{ "minix",   "fsck.minix -f",          4 },
		{ "vfat",    "fsck.fat -n",            1 },
		{ "xfs",     "xfs_repair -fn",         1 },
		/* clang-format on */
	};

	for (size_t i = 0; i < sizeof(commands) / sizeof(*commands); i++) {
		if (!strcmp(commands[i].type, type))
			return &commands[i];
	}
	return NULL;
}
