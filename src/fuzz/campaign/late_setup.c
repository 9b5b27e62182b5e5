#include "fuzz/campaign/late_setup.h"

#include "kernel/modules/device_aliases.h"

#include "base/failure.h"

static char **module_names(const struct late_setup *setup)
{
	g_autoptr(GStrvBuilder) names = g_strv_builder_new();
	const struct machine_spec *base = machine_spec(setup->base);
	g_autoptr(GPtrArray) drivers =
		setup->loads_drivers ? device_aliases_find_modules(base->kernel) : NULL;

	g_strv_builder_addv(names, (const char **)setup->modules->pdata);
	for (size_t i = 0; drivers && i < drivers->len; i++)
		if (*(module_look_up(base->kernel, drivers->pdata[i]) ?: ""))
			g_strv_builder_add(names, drivers->pdata[i]);
	return g_strv_builder_end(names);
}

void late_setup_add_aliases(const struct machine *machine, struct aliases *aliases)
{
	g_autoptr(GPtrArray) lines =
		aliases ? device_aliases_of_modules(machine_spec(machine)->modules) : NULL;

	if (lines)
		aliases_add(aliases, lines);
}

static bool try_once(struct late_setup *setup, GError **err)
{
	g_auto(GStrv) all = module_names(setup);
	const char *const *names = (const char *const *)all;
	g_autoptr(Machine) machine = NULL;

	if (*names &&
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
