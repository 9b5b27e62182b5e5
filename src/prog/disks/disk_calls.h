/*
 * The pseudo-calls that take a disk image. A program names a built-in image and lists changes to
 * it, or holds a compressed one. The call gets the image itself in place of that argument.
 */
#pragma once
#include "prog/core/walk.h"

/* Whether it is a variant of mount_disk. Its first group is that of its file system. */
bool syscall_mounts_disk(const struct syscall *syscall);

enum disk_check {
	DISK_CHECK_NONE,
	DISK_CHECK_DATA,
	DISK_CHECK_FSCK,
};

/* Which of the oracles on disks it is. */
enum disk_check syscall_disk_check(const struct syscall *syscall);

/* Whether it unmounts the disk and mounts it again. */
bool syscall_remounts_disk(const struct syscall *syscall);

/* The index of the argument that stands for an image, or -1. */
int syscall_image_argument(const struct syscall *syscall);

/* Whether @place is such an argument. */
bool place_is_image(const struct place *place);

/* Whether that argument can hold changes, or is an image of the program's own. */
bool syscall_may_damage_image(const struct syscall *syscall);

/* Whether the call's image is a built-in one, unchanged. */
bool call_has_sound_image(const struct call *call);

/* The built-in image that a call names, borrowed from it; or NULL. */
const char *call_image_name(const struct call *call);

/* The file system that a call mounts, borrowed from it; or NULL. */
const char *call_file_system(const struct call *call);

/*
 * The call's image, packed; its size is taken off @room. NULL if it names none, or if it is larger
 * than @room, which for a whole program is WIRE_MAX_IMAGES_SIZE.
 */
GByteArray *call_pack_image(const struct call *call, size_t *room);
