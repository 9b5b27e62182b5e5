/*
 * A FUSE file system that passes each request on to a folder. A node's id is the number of a
 * descriptor of the server's, so that folder must be descriptor 1, and /dev/fuse is descriptor 0.
 */
#pragma once
#include <linux/fuse.h>
#include <stdint.h>

#define SERVED_MOST_NODES 1024
#define SERVED_MOST_DATA 0x20000

/* What a program chooses about the answers. */
struct served_settings {
	uint32_t init[16];   /* struct fuse_init_out, which older headers have without its end */
	uint32_t open_flags; /* FOPEN_DIRECT_IO and so on */
	uint32_t seconds;    /* for which the kernel may cache names and attributes */
};

/*
 * Carries out @request, whose body follows it. Writes the answer's body to @body, which has room
 * for SERVED_MOST_DATA bytes. Returns its size, or -1.
 */
long served_answer(const struct served_settings *settings, const struct fuse_in_header *request,
		   void *body);
