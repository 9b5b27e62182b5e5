/* The search for one crash's reproducer: the best script so far, and what has been tried. */
#pragma once
#include "repro/replay.h"

/* Runs a script in a clean guest, as an impatient replay_script() does. */
typedef bool trial_runner(void *data, const struct script *script, struct outcome *outcome,
			  GError **err);

/* The caller sets the first five, and zeros the rest. */
struct trials {
	trial_runner *run;
	void *data;
	const char *title, *title_today; /* the second, if not NULL, will do as well */
	const char *kind;                /* if not NULL, any report of this kind will do as well */

	struct script *best;     /* the last that gave the title, or NULL */
	struct outcome outcome;  /* of that run */
	unsigned full_repeat_ms; /* of @best, whose repeats are cut short while it is minimised */
	unsigned count;
	GHashTable *failed; /* digests of scripts that did not */
	GPtrArray *others;  /* titles that came instead */
	int64_t deadline;   /* after which trials_try() refuses all; 0: none */
	bool out_of_time;
	GError *failure; /* after which it does so too */
};
typedef struct trials Trials;

void trials_clear(struct trials *trials);

/* Whether @outcome is the crash that we want. Any other is noted. */
bool trials_judge(struct trials *trials, const struct outcome *outcome);

/* Takes @script. If it gives the title it is the best from now on, without steps that never ran. */
bool trials_try(struct trials *trials, struct script *script);

static inline bool trials_are_over(const struct trials *trials)
{
	return trials->failure || trials->out_of_time;
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Trials, trials_clear)
