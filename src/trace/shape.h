/*
 * Which arguments of a call say what it acts on. Every source of events reads calls by these, and
 * knows none by name. eBPF programs include this too.
 */
#pragma once
#include "arch/abi.h"

#include <linux/types.h>
#include <stdbool.h>

enum action {
	ACTION_NONE, /* a rule that wants it goes by its name */
	ACTION_EXEC,
	ACTION_ACCEPT,
	ACTION_WRITE, /* through a descriptor, to whatever that is */
	/* The rest change files by name. */
	ACTION_OPEN,
	ACTION_MAKE,    /* fails if the name is taken */
	ACTION_SYMLINK, /* the second path is the link's text */
	ACTION_LINK,
	ACTION_RENAME,
	ACTION_REMOVE,
	ACTION_ALTER,
};

/* Whether a link at the end of the first path is followed. */
enum follow {
	FOLLOW_NEVER,
	FOLLOW_ALWAYS,
	FOLLOW_UNLESS_FLAGGED,
	FOLLOW_IF_FLAGGED
};

enum quirk {
	QUIRK_NONE,
	QUIRK_FLAGS_IN_MEMORY, /* as the first word of a struct */
	QUIRK_SOCKET_ADDRESS,  /* the path is a sockaddr, and its size follows */
};

/* How the memory that a rule reads is laid out. */
enum layout {
	LAYOUT_NONE,
	LAYOUT_WORD,     /* the first 32 bits of a struct */
	LAYOUT_TEXT,     /* up to its NUL */
	LAYOUT_BUFFER,   /* its size follows */
	LAYOUT_VECTOR,   /* iovecs, and their count follows */
	LAYOUT_MESSAGE,  /* a msghdr, which also has the address */
	LAYOUT_MESSAGES, /* mmsghdrs, and their count follows; each is an event */
	LAYOUT_ETHTOOL,  /* if the flags are SIOCETHTOOL: the word that the ifreq points to */
};

/* Arguments count from 1, and 0 is none. With no path, the descriptor itself is meant. */
struct shape {
	__u8 action;
	__u8 fd[2], path[2];
	__u8 flags;
	__u8 follow;
	__u8 quirk;
	__u8 descriptor; /* the one to describe; for an open or an accept it is the result */
	__u8 data, layout;
	bool forks;   /* it returns the id of a new process or thread */
	__u32 any_of; /* if set, the call can matter only with one of these among its flags */
};

#define OPEN_CREAT_FLAGS 01101 /* what creat() implies */

#define SHAPE_MOST_ERRNO 4095
#define SHAPE_MOST_VECTORS 1024 /* the kernel takes no more iovecs, nor messages */
#define SHAPE_ETHTOOL 0x8946    /* SIOCETHTOOL */
#define SHAPE_IFREQ_DATA 16     /* the offset of ifr_data */

/* The members of an mmsghdr, which starts with a msghdr. Each takes the room of a pointer. */
enum message_word {
	MESSAGE_NAME,
	MESSAGE_NAME_SIZE,
	MESSAGE_VECTOR,
	MESSAGE_VECTOR_COUNT,
	MESSAGE_WORDS = 8
};

static inline bool shape_is_error(__s64 result)
{
	return result < 0 && result >= -SHAPE_MOST_ERRNO;
}

static inline bool shape_has_address(const struct shape *shape)
{
	return shape->quirk == QUIRK_SOCKET_ADDRESS || shape->layout == LAYOUT_MESSAGE ||
	       shape->layout == LAYOUT_MESSAGES;
}

/* How many events a call can be, with this third argument. */
static inline __u32 shape_message_count(const struct shape *shape, __u32 third)
{
	if (shape->layout != LAYOUT_MESSAGES || !third)
		return 1;
	return third < SHAPE_MOST_VECTORS ? third : SHAPE_MOST_VECTORS;
}

/* Whether a call of this shape can matter, with these flags. */
static inline bool shape_applies(const struct shape *shape, __u32 flags)
{
	return !shape->any_of || flags & shape->any_of;
}

static inline bool shape_text_starts(const char *text, const char *start, int length)
{
	for (int i = 0; i < length; i++)
		if (text[i] != start[i])
			return false;
	return true;
}

/*
 * libc turns descriptors into paths such as /proc/self/fd/3/name, which mean nothing once the
 * call is over. Gives the descriptor and the length of that start, or returns 0.
 */
static inline int shape_path_via_fd(const char *path, int *fd)
{
	int start = shape_text_starts(path, "/proc/self/fd/", 14) ? 14
		    : shape_text_starts(path, "/dev/fd/", 8)      ? 8
								  : 0;
	int at = start, number = 0;

	for (; start && at < start + 8 && path[at] >= '0' && path[at] <= '9'; at++)
		number = number * 10 + path[at] - '0';
	if (at == start || (path[at] && path[at] != '/'))
		return 0;
	*fd = number;
	return at;
}

/* A call that acts on no file or address has an empty one, and so has NULL. */
const struct shape *shape_find(const char *call);
