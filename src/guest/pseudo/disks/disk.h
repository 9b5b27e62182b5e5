/*
 * The program's disk: a memory file behind a loop device, whose mount is the working folder. That
 * mount is attached to nothing, so all of this goes with the descriptors, even of a killed process.
 */
#pragma once
#include <stdbool.h>

/* These are the last that a worker may open, so that a program's own calls seldom meet them. */
#define DISK_MOUNT_FD 57
#define DISK_FILE_FD 58
#define DISK_DEVICE_FD 59
#define DISK_SPARE_FD 60
#define DISK_SPARES 3
#define DISK_DEVICE_PATH "/proc/self/fd/59"

struct disk_settings {
	unsigned long flags; /* as for mount(2) */
	char options[1024];
};

extern struct disk {
	char type[16]; /* empty without a disk */
	struct disk_settings settings;
	bool may_be_unsound; /* by rights, as after a power cut */
} disk_state;

/* Moves @fd, which may be -1, to the number @to, unless that is in use. Returns 0 or -1. */
int disk_keep(int fd, int to);

/* Takes the memory @file, which may be -1, in place of the present one. Returns 0 or -1. */
int disk_insert(int file);

/* Gives @settings to a context from fsopen() or fspick(). Returns 0 or -1. */
int disk_configure(int context, const struct disk_settings *settings);

/* Mounts the device as disk_state says, and enters it. Returns 0 or -1. */
int disk_mount(void);

/* It is unmounted once the program holds no file in it either. */
void disk_leave(void);
