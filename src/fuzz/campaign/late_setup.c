#include "fuzz/campaign/late_setup.h"

#include "base/failure.h"

static bool try_once(struct late_setup *setup, GError **err)
{
	const char *const *names = (const char *const *)setup->modules->pdata;
	g_autoptr(Machine) machine = NULL;

	if (setup->modules->len &&
	    (!(machine = machine_extend(setup->base, names, err)) || !machine_settle(machine, err)))
		return false;
	if (setup->lists_paths &&
	    !(setup->paths = guest_paths_list(machine ?: setup->base, setup->victims, err)))
		return false;
	if (machine)
		machine_drop_first(machine);
	setup->machine = g_steal_pointer(&machine);
	return true;
}

static void say_failure(struct run *run, const GError *cause, bool is_final)
{
	RUN_LOCKED(run);

	run_say(run, "going on without the kernel's other modules and its paths%s: %s",
		is_final ? "" : " for now", cause->message);
}

bool late_setup_prepare(struct late_setup *setup, struct run *run)
{
	for (int tries = 1; run_is_fuzzing(run); tries++) {
		g_autoptr(GError) cause = NULL;

		if (try_once(setup, &cause))
			return true;
		if (cause->code == FAILURE_CANCELLED)
			break;

		bool is_final = tries == LATE_SETUP_TRIES || cause->code == FAILURE_INPUT;
		say_failure(run, cause, is_final);
		if (is_final)
			break;
		run_wait(run, LATE_SETUP_RETRY_S);
	}
	return false;
}
