/* A call with what it acted on. Its shape says which of the fields are filled. */
#pragma once
#include "trace/address.h"
#include "trace/kinds.h"
#include "trace/shape.h"

#include <glib.h>
#include <stdint.h>

/* Its id is as the gate sees it, or 0 if a log gives none. Its name is untrusted bytes. */
struct process {
	int pid;
	char name[16];
};

/*
 * A path as the call gave it. @base is the folder that it starts from, which for an absolute path
 * is the caller's root. An empty @name means @base itself. An empty @base is something with no
 * path, such as a pipe or a deleted file. Either is NULL if the source could not tell.
 */
struct place {
	char *base, *name;
};

/* Whether the file that is opened, or that a rename lands on, was there before. */
enum novelty {
	NOVELTY_UNKNOWN,
	NOVELTY_NEW,
	NOVELTY_OLD
};

struct word {
	char *text;
	bool cut; /* the source kept only this start of it */
};

/* As it is after the call; or before it, while the sink is asked whether it refuses. */
struct descriptor {
	enum descriptor_kind kind;
	uint64_t inode; /* 0 if it is not known */
	bool inherited; /* for a log: it shows no open of it, and it is no copy of 0 to 2 */

	int family, type, protocol; /* of a socket; the protocol is never 0 for TCP or UDP */
	uint32_t network;           /* the namespace that the socket was made in */
	bool refused;               /* it is TCP, and neither connected, connecting nor listening */
	struct address local, peer; /* of IPv4, IPv6 and UNIX sockets */

	int pid; /* of a pidfd's process, as the gate sees it; 0 if it is not known */
};

struct modules;
struct stack;

/*
 * A call that is not seen to return has no error and a result of 0, since it may have had its
 * effect; but a fork or an accept has EINTR. A child's events may come before that of its fork.
 */
struct event {
	const char *call; /* a name that lasts as long as the trace */
	const struct shape *shape;
	struct process process;
	int group; /* of processes, in the caller's pid namespace; or 0 */
	uint32_t namespaces[NAMESPACE_COUNT]; /* the caller's, after the call */
	int error;                            /* 0 if it succeeded */
	int64_t result;                       /* if it did */
	bool refused;                         /* by the tracer, as the sink asked */
	bool sample;                          /* it is one of those that WANT_SAMPLE asks for */

	/* For socketcall and ipc, they are those of the call that is carried. */
	uint64_t arguments[EVENT_ARGUMENTS];
	uint8_t unread; /* bit 0 for the first: it is in unreadable memory, or a log gave an unknown
			   name */
	uint64_t flags; /* an argument gives only its lower half */
	struct descriptor descriptor;
	/* That the call names. If it is a file's, that is the first place; else the place is empty.
	 */
	struct address address;
	GBytes *data; /* NULL if it cannot be read. Of an ACTION_WRITE, only what goes to netlink */
	bool more_data;          /* the source kept only that */
	char generic_family[16]; /* of netlink, if a log gives its name in place of its number */

	struct place places[2];
	char *reached; /* what the kernel opened or runs, as a place's base; NULL if not known */
	enum novelty novelty;

	char *cwd;       /* of an exec, as a place's base */
	GArray *words;   /* its arguments, from argv[0] */
	bool more_words; /* the source kept only those */
	char **shebang;  /* for a script, what the kernel put before its name; else NULL */

	/* Rules read these through event_stack(). */
	struct stack *stack;
	int stopped; /* the caller's thread, while ptrace holds it in the call; else 0 */
	struct modules *modules;
};
typedef struct event Event;

/* A name for the call that lasts, also if it has only a number. */
const char *event_call_name(unsigned slot, uint32_t number);

struct event *event_new(const char *call, const struct shape *shape);
void event_free(struct event *event);

/* Sets place @which. Takes @base, and copies @name, less the first @skip bytes. */
void event_set_place(struct event *event, int which, char *base, const char *name, size_t skip);

/* Takes @text. */
void event_add_word(struct event *event, char *text, bool cut);

/* From the new program's arguments, each ending in NUL, among which is the name @script. */
void event_set_shebang(struct event *event, const char *words, size_t size, const char *script);

/* The event's data as a string, or "". The caller frees it. */
char *event_text(const struct event *event);

/*
 * The caller's user stack, which the caller of this unrefs; or NULL. A live tracer has that of a
 * sample. ptrace takes that of most other events when it is asked, so ask only for a finding.
 */
struct stack *event_stack(const struct event *event);

/* Whether the call follows a link at the end of its first path. */
bool event_follows_link(const struct event *event);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Event, event_free)
