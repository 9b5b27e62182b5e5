/*
 * Follows the mounts that the run makes in its own namespaces, to tell where a path in one of them
 * leads on the machine.
 */
#pragma once
#include "gate/calls/effects.h"
#include "gate/scope/links.h"
#include "gate/scope/owned.h"

enum reach {
	REACH_RUN, /* no further than the run's own namespaces */
	REACH_UNKNOWN,
	REACH_MACHINE,
};

struct mounts;

/* Borrows @links and @owned. Adds the events that it learns from to @sink. */
struct mounts *mounts_new(int owner, const struct links *links, const struct owned *owned,
			  struct sink *sink);
void mounts_free(struct mounts *mounts);

/* Call these for each event after its call: the first before the rules see it, the other after. */
void mounts_follow_caller(struct mounts *mounts, const struct event *event);
void mounts_learn(struct mounts *mounts, const struct event *event);

/* Where @path leads for the caller. With REACH_MACHINE, it is replaced by the path there. */
enum reach mounts_locate(const struct mounts *mounts, const struct event *event, char **path);

/* How far an event with one of the effects of mounts reaches. Unless REACH_RUN, @why says how. */
enum reach mounts_reach(const struct mounts *mounts, const struct event *event,
			enum effect_kind effect, const char **why);

/* The mount point of such an event, or NULL; the caller frees it. */
char *mounts_target(const struct mounts *mounts, const struct event *event);
