/* A call whose arguments matter: it starts a program, changes a file or takes a connection. */
#pragma once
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

struct event {
	const char *call;
	const struct shape *shape;
	struct process process;
	int error;    /* 0 if it succeeded */
	bool refused; /* by the tracer, as the sink asked */
	uint32_t flags;
	struct place places[2];
	char *reached; /* what the kernel opened or runs, as a place's base; NULL if not known */
	enum novelty novelty;

	char *cwd;       /* of an exec, as a place's base */
	GArray *words;   /* its arguments, from argv[0] */
	bool more_words; /* the source kept only those */
	char **shebang;  /* for a script, what the kernel put before its name; else NULL */

	uint16_t peer_port; /* of an accept */
};
typedef struct event Event;

struct event *event_new(const char *call, const struct shape *shape);
void event_free(struct event *event);

/* Sets place @which. Takes @base, and copies @name, less the first @skip bytes. */
void event_set_place(struct event *event, int which, char *base, const char *name, size_t skip);

/* Takes @text. */
void event_add_word(struct event *event, char *text, bool cut);

/* From the new program's arguments, each ending in NUL, among which is the name @script. */
void event_set_shebang(struct event *event, const char *words, size_t size, const char *script);

/* Whether the call follows a link at the end of its first path. */
bool event_follows_link(const struct event *event);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Event, event_free)
