/* Runs a reproducer once, in a clean guest of its own. */
#pragma once
#include "prog/text/script.h"
#include "vm/guest.h"

#define REPLAY_RACE_MS 10000 /* for which the C of a script with a hold tries to win the race */

/* Starts as all zeros. */
struct outcome {
	enum guest_state state;
	struct report *report; /* or NULL */
	unsigned ms;           /* from the first program to the report */

	/* Of a script. */
	size_t steps_begun;            /* in all rounds */
	int call;                      /* the last step's that was at fault or under way, or -1 */
	const struct syscall *running; /* when the guest ended, or NULL */
	bool blocked;                  /* a call had to be cut short */
	bool cut_off;                  /* no round reached its last call, since the worker died */
	const struct syscall *missing; /* a call that the kernel lacks something for, or NULL */
	int missing_error;
	unsigned allocations, points; /* the most of any call with a fail_nth, and with a hold */
	struct job *last_job;         /* the last that began; or NULL */

	int status; /* of a file that ended, as from wait() */
};
typedef struct outcome Outcome;

void outcome_clear(struct outcome *outcome);

/* Each fails only if there is no guest, or with FAILURE_CANCELLED. It sets the plan's @replays. */
bool replay_script(struct machine *machine, const struct script *script, struct guest_plan plan,
		   struct outcome *outcome, GError **err);

/*
 * The same in @guest, which is of @machine. Once @stub, unless that is -1, can be read, it returns
 * and leaves the guest as it is.
 */
bool replay_script_in(struct guest *guest, struct machine *machine, const struct script *script,
		      int stub, struct outcome *outcome, GError **err);

/* The same for the plan's file. */
bool replay_file(struct machine *machine, struct guest_plan plan, struct outcome *outcome,
		 GError **err);

/* How long the C of @script may take, at the most. */
unsigned replay_limit_ms(const struct script *script);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Outcome, outcome_clear)
