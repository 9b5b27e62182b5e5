/*
 * Which arguments of a call say what it acts on. Every source of events reads calls by these, and
 * knows none by name. eBPF programs include this too.
 */
#pragma once
#include <linux/types.h>
#include <stdbool.h>

enum action {
	ACTION_NONE,
	ACTION_EXEC,
	ACTION_ACCEPT,
	/* The rest change files. */
	ACTION_OPEN,
	ACTION_MAKE,    /* fails if the name is taken */
	ACTION_SYMLINK, /* the second path is the link's text */
	ACTION_LINK,
	ACTION_RENAME,
	ACTION_REMOVE,
	ACTION_ALTER,
};

#define ACTIONS_THAT_CHANGE (~0U << ACTION_OPEN)

/* Whether a link at the end of the first path is followed. */
enum follow {
	FOLLOW_NEVER,
	FOLLOW_ALWAYS,
	FOLLOW_UNLESS_FLAGGED,
	FOLLOW_IF_FLAGGED
};

enum quirk {
	QUIRK_NONE,
	QUIRK_FLAGS_IN_MEMORY, /* openat2 */
	QUIRK_SOCKET_ADDRESS,  /* the path is a sockaddr, and its size follows */
	QUIRK_IOCTL,           /* the flags are a command, and few commands count */
};

/* Arguments count from 1, and 0 is none. With no path, the descriptor itself is meant. */
struct shape {
	__u8 action;
	__u8 fd[2], path[2];
	__u8 flags;
	__u8 follow;
	__u8 quirk;
};

#define OPEN_CHANGING_FLAGS 01103 /* O_WRONLY, O_RDWR, O_CREAT and O_TRUNC */
#define OPEN_CREAT_FLAGS 01101    /* what creat() implies */
#define IOCTL_SETFLAGS 0x40086602
#define IOCTL_SETFLAGS_32 0x40046602
#define IOCTL_SETXATTR 0x401c5820

/* Whether a call of this shape, with these flags, is an event. */
static inline bool shape_applies(const struct shape *shape, __u32 flags)
{
	if (shape->quirk == QUIRK_IOCTL)
		return flags == IOCTL_SETFLAGS || flags == IOCTL_SETFLAGS_32 ||
		       flags == IOCTL_SETXATTR;
	return shape->action != ACTION_OPEN || flags & OPEN_CHANGING_FLAGS;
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

/* NULL if the call (which may be NULL) is no event, or its action is not a bit of @actions. */
const struct shape *shape_find(const char *call, unsigned actions);
