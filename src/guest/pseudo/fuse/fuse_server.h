/*
 * The process that answers a program's FUSE mount. A thread would not do: the kernel waits for an
 * answer even after SIGKILL, until /dev/fuse is closed, and does so with the address space locked.
 */
#pragma once
#include "guest/pseudo/fuse/fuse_answers.h"

#define FUSE_SERVER_OPCODES 64

/* How to spoil the answers to one kind of request. */
struct fuse_server_damage {
	uint32_t spared, spoiled; /* how many answers are still to be left alone, and then not */
	uint32_t error;           /* if not 0, the request is refused with it */
	uint32_t word, value;     /* otherwise, this word of the answer gets this value, */
	int32_t growth;           /* and the answer so many more bytes */
};

/* Ends the last server, and starts one that serves @folder until the program ends. 0 or -1. */
int fuse_server_start(int device, int folder, const struct served_settings *settings);

/* The rule for @opcode, to be changed at any time. Returns NULL if there is no server. */
struct fuse_server_damage *fuse_server_damage_of(unsigned long opcode);

/* A new descriptor of the server's /dev/fuse, or -1. */
int fuse_server_device(void);
