/*
 * How a program that mounts a disk is generated. A mount costs as much as hundreds of other calls,
 * so such a program is long, and keeps to the calls of the file system's group.
 */
#pragma once
#include "prog/generate/builder.h"

/* The index of the program's first mount_disk, or -1. */
int disks_find_mount(const struct prog *prog);

/* @length, or more if the program mounts a disk. */
size_t disks_program_length(const struct prog *prog, size_t length);

/* A mount that a new program should start with, for the sake of its @first call; or NULL. */
const struct syscall *disks_pick_mount(struct builder *builder, const struct syscall *first);

/* Any call for the program's disk, or NULL if it has none. */
const struct syscall *disks_pick_call(struct builder *builder);

/* Whether @syscall may be added. In a program without a disk, any may. */
bool disks_accept_call(struct builder *builder, const struct syscall *syscall);

/*
 * @maker, unless it is a mount: then one of the current call's own file system, or mostly NULL if
 * the program has a disk already.
 */
const struct syscall *disks_suit_maker(struct builder *builder, const struct syscall *maker);

/* The name of a file that the images have, or lack; or NULL if the program has no disk. */
const char *disks_pick_name(struct builder *builder);
