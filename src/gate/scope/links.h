/*
 * Resolves the paths of events. An event may be read after its links are gone, or on another
 * machine, so the links that the run itself made are remembered.
 */
#pragma once
#include "trace/event.h"

#define LINKS_ACTIONS (1U << ACTION_SYMLINK | 1U << ACTION_RENAME | 1U << ACTION_REMOVE)

struct links;

/* With @live, other links are read from this machine. */
struct links *links_new(bool live);
void links_free(struct links *links);

/*
 * The path of @place, as process @pid means it; the caller frees it. It is empty for what has no
 * path, and NULL if the source did not tell. It is relative if the source did not tell where the
 * run began. @names, unless NULL, gets the last name of each link that is followed at the end.
 */
char *links_resolve(const struct links *links, int pid, const struct place *place, bool follow,
		    GPtrArray *names);

/*
 * Adds to @paths the two that the absolute path @entry of a policy stands for: /var/run/x means
 * /run/x, and a link means first itself and then what it leads to.
 */
void links_resolve_entry(const struct links *links, int pid, char *entry, GPtrArray *paths);

/* Remembers the links that are now in or at @path, where the run may remove them unnoticed. */
void links_remember(struct links *links, const char *path);

/* Call it for each event of LINKS_ACTIONS, once the rules have seen that event. */
void links_learn(struct links *links, const struct event *event);

/* The process whose folder in /proc @path is or lies in, unless it reaches further; or 0. */
int links_process_of(const char *path);

/* Whether @path is below @folder. */
bool links_is_below(const char *path, const char *folder);

/* Whether @path is @folder or below it. */
bool links_is_within(const char *path, const char *folder);
