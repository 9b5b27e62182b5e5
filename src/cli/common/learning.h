/* --driver: what it names, and the learner that fuzz and describe run on that. */
#pragma once
#include "cli/common/calls.h"
#include "cli/common/target.h"
#include "fuzz/learn/learner.h"

#include <signal.h>

/* Starts as all zeros. */
struct learning {
	char **drivers; /* as the user gave them */

	/* These are set by learning_find_code(). */
	char *name;
	char **modules;  /* the names of those that are modules */
	char **built_in; /* the code of the others, as --focus takes it */
	struct focus *code;

	struct learner *learner; /* set by learning_begin() */
};
typedef struct learning Learning;

#define DRIVER_FLAG(learning, help)                                                                \
	{                                                                                          \
		"driver", 0, "FILE|NAME", help, flag_paths, .place = &(learning).drivers           \
	}

/* Opens the kernel of @target, and adds the drivers to its modules. */
bool learning_find_code(struct learning *learning, struct target *target, GError **err);

/* A focus on the drivers, and on the user's own @options, which may be NULL. */
struct focus *learning_focus(const struct learning *learning, char *const *options, GError **err);

/* @target is open. @spec has only what the command alone knows; the rest is filled in here. */
void learning_begin(struct learning *learning, struct target *target, const struct calls *calls,
		    struct learner_spec spec, const struct catalog *earlier);

/* As learner_learn(). One of @signals, which are held, sets the target's stop. */
bool learning_run(struct learning *learning, struct target *target, const sigset_t *signals,
		  const GPtrArray *programs, int64_t deadline, GError **err);

void learning_clear(struct learning *learning);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Learning, learning_clear)
