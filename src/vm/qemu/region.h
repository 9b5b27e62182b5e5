/*
 * Memory with a descriptor. Everything reaches QEMU this way, so there is no temporary file to
 * leave behind, and no path whose commas QEMU would take for its own.
 */
#pragma once
#include <glib.h>

struct region {
	int fd;
	void *memory; /* NULL if not mapped */
	size_t size;
};
typedef struct region Region;

/* Zeros, mapped; or with a @size of 0, an empty file to write to. */
struct region *region_new(size_t size, GError **err);

/* A copy of @data, not mapped. */
struct region *region_new_with(const void *data, size_t size, GError **err);

/* Takes @fd, and does not map it. NULL if @fd is -1. */
struct region *region_of_file(int fd);

void region_free(struct region *region); /* accepts NULL */

/* The name by which a process that holds the descriptor opens it. Takes the descriptor. */
#define REGION_PATH "/proc/self/fd/%d"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Region, region_free)
