/* The bounds of an event, and its kinds of descriptor. eBPF programs include this too. */
#pragma once
#include "trace/process/namespace.h"

#define EVENT_ARGUMENTS 6
#define EVENT_MOST_DATA (16 << 10)

enum descriptor_kind {
	DESCRIPTOR_UNKNOWN, /* the source could not tell */
	DESCRIPTOR_NONE,    /* the call has none, or it is not open */
	DESCRIPTOR_FILE,    /* a regular one */
	DESCRIPTOR_FOLDER,
	DESCRIPTOR_DEVICE,
	DESCRIPTOR_PIPE, /* or a FIFO */
	DESCRIPTOR_SOCKET,
	DESCRIPTOR_PROCESS, /* a pidfd */
	DESCRIPTOR_OTHER,
};

/* By a file's mode, which cannot tell a socket from its file, nor a pidfd from its like. */
static inline enum descriptor_kind descriptor_kind_of(unsigned mode)
{
	switch (mode & 0170000) {
	case 0100000:
		return DESCRIPTOR_FILE;
	case 0040000:
		return DESCRIPTOR_FOLDER;
	case 0020000:
	case 0060000:
		return DESCRIPTOR_DEVICE;
	case 0010000:
		return DESCRIPTOR_PIPE;
	default:
		return DESCRIPTOR_OTHER;
	}
}
