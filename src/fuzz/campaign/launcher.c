#include "fuzz/campaign/launcher.h"

#include "base/failure.h"

/* A restore may first fail long after the snapshot was made. */
static void say_notes(struct launcher *launcher, struct machine *machine)
{
	for (char *note; (note = machine_take_note(machine)); g_free(note))
		run_say(launcher->run, "%s", note);
}

static struct guest *try_to_start(struct launcher *launcher, struct launch *launch, GError **err)
{
	struct guest_plan plan = { 0 };
	{
		RUN_LOCKED(launcher->run);
		plan.watches = steering_watches(launcher->steering, &plan.watches_are_optional);
		*launch = (struct launch){ launcher->machine, plan.watches };
	}
	g_autoptr(Guest) guest = guest_start(launch->machine, &plan, err);

	RUN_LOCKED(launcher->run);
	say_notes(launcher, launch->machine);
	if (!guest || launcher->has_begun || launcher->run->failure)
		return g_steal_pointer(&guest);
	launcher->has_begun = launcher->on_first_guest(launcher->data, err);
	return launcher->has_begun ? g_steal_pointer(&guest) : NULL;
}

static void give_up(struct launcher *launcher, const GError *cause)
{
	GError *error = g_error_copy(cause);

	if (launcher->has_begun && cause->code != FAILURE_CANCELLED) {
		g_prefix_error(&error, "no guest can start: ");
		error->code = FAILURE_CANNOT_RUN;
	}
	run_fail(launcher->run, error);
}

/* @tries counts this one. */
static void note_failure(struct launcher *launcher, const GError *cause, unsigned tries)
{
	RUN_LOCKED(launcher->run);

	if (tries == 1) {
		launcher->stalled++;
		launcher->stalled_at = run_seconds(launcher->run);
	}

	bool is_none_left = launcher->stalled == launcher->guests;
	if (launcher->has_begun ? is_none_left && run_seconds(launcher->run) >=
							  launcher->stalled_at + LAUNCH_TIMEOUT_S
				: is_none_left || cause->code == FAILURE_INPUT)
		give_up(launcher, cause);
	else if (tries == 1)
		run_say(launcher->run, "a guest cannot start, and is tried again later: %s",
			cause->message);
}

struct guest *launcher_start(struct launcher *launcher, struct launch *launch)
{
	g_autoptr(GError) cause = NULL;
	g_autoptr(Guest) guest = NULL;
	unsigned tries = 0;

	while (run_is_fuzzing(launcher->run)) {
		g_autoptr(GError) error = NULL;

		if ((guest = try_to_start(launcher, launch, &error)) ||
		    !run_is_fuzzing(launcher->run))
			break;
		note_failure(launcher, error, ++tries);
		g_clear_error(&cause);
		cause = g_steal_pointer(&error);
		run_wait(launcher->run, 1 << MIN(tries - 1, LAUNCH_MAX_DOUBLINGS));
	}

	RUN_LOCKED(launcher->run);
	if (guest && tries) {
		launcher->stalled--;
		run_say(launcher->run, "that guest has started now");
	}
	/* The time ran out with nothing running. */
	if (!guest && tries && launcher->stalled == launcher->guests)
		give_up(launcher, cause);
	return run_is_fuzzing(launcher->run) ? g_steal_pointer(&guest) : NULL;
}

bool launcher_is_outdated(const struct launcher *launcher, const struct launch *launch)
{
	return launch->machine != launcher->machine ||
	       launch->watches != steering_watches(launcher->steering, &(bool){ 0 });
}
