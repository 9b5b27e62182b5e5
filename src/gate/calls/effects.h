/* What each call can change, from policies/effects.yaml. */
#pragma once
#include "gate/yaml/node.h"
#include "trace/sink.h"

enum effect_kind {
	EFFECT_UNKNOWN,
	EFFECT_NONE,
	EFFECT_FILES,      /* its shape says how, and the rule on writes judges it */
	EFFECT_ALTER_FILE, /* the same, of the file of its descriptor */
	EFFECT_RING,       /* io_uring, whose work is not seen */
	EFFECT_MACHINE,    /* no namespace confines it */
	EFFECT_NETWORK,    /* that of its socket, or else the caller's */
	EFFECT_HOSTNAME,
	EFFECT_TERMINAL, /* that of its descriptor */

	EFFECT_PROCESS,   /* the target, where 0 is the caller */
	EFFECT_GROUP,     /* likewise */
	EFFECT_PROCESSES, /* a process, a group or all, as kill() reads it */
	EFFECT_PIDFD,

	/* Of an object that outlives its maker. */
	EFFECT_MAKE,
	EFFECT_OPEN,    /* makes it, unless it is there */
	EFFECT_PUT,     /* makes it in the target, or alters one that is there */
	EFFECT_SESSION, /* makes a keyring that ends with the caller */
	EFFECT_ALTER,
	EFFECT_REMOVE,

	EFFECT_MOUNT,
	EFFECT_BIND_MOUNT,
	EFFECT_PREPARE_MOUNT, /* for a later EFFECT_ATTACH_MOUNT */
	EFFECT_ATTACH_MOUNT,
	EFFECT_MOVE_MOUNT,
	EFFECT_UNMOUNT,
	EFFECT_REMOUNT,       /* of the file system, wherever it is mounted */
	EFFECT_MOUNT_OPTIONS, /* of one mount */
	EFFECT_UNSHARE_MOUNT, /* ends its propagation */
	EFFECT_PIVOT,

	EFFECT_LISTEN,
	EFFECT_CONNECT,
	EFFECT_ACCEPT,
	EFFECT_RECEIVE, /* it may be handed a descriptor, whose open was not seen */
	EFFECT_SEND,
	EFFECT_COUNT,
};

#define EFFECT_BIT(kind) (1ULL << (kind))
#define EFFECT_RANGE(first, last) (EFFECT_BIT((last) + 1) - EFFECT_BIT(first))
#define EFFECTS_OF_MOUNTS EFFECT_RANGE(EFFECT_MOUNT, EFFECT_PIVOT)

enum object_kind {
	OBJECT_SHM,
	OBJECT_SEM,
	OBJECT_MSG,
	OBJECT_QUEUE,
	OBJECT_KEY,
	OBJECT_COUNT,
};

struct effect {
	enum effect_kind kind;
	enum object_kind object;
	unsigned target; /* the argument that says what it acts on, from 1; or 0 */
};

/* A call, or a netlink message such as "netlink route", as far as the table looks at it. */
struct operation {
	const char *name;
	uint32_t values[EVENT_ARGUMENTS + 1]; /* the last is the word of its data */
	unsigned unread;                      /* a bit for each of those */
};

struct operation operation_of(const struct event *event);

/* Its name with the arguments that select it, as "ioctl SIOCSIFMTU". The caller frees it. */
char *operation_text(const struct operation *operation);

const struct effect *effect_of(const struct operation *operation);
const struct effect *effect_of_event(const struct event *event);

/* A bit for each kind of effect that the call may have with any arguments; 0 without a row. */
uint64_t effects_possible(const char *name);

/* Asks for the events of every call that may have one of @kinds. */
void effects_want(struct sink *sink, uint64_t kinds);

/* A key at the top of the file. */
const struct node *effects_section(const char *name);

/* Whether a glob of the list @key of the section "paths" matches @path. */
bool effects_lists_path(const char *key, const char *path);
