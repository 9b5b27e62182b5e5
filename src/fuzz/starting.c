#include "fuzz/starting.h"

#include "base/failure.h"
#include "fuzz/binaries.h"
#include "fuzz/resuming.h"
#include "fuzz/widening.h"

#define MOST_DOUBLINGS 6 /* of a wait of one second */

/* A host may be short of memory for a moment, so a run that has begun waits so long for a guest. */
#define PATIENCE_S 15

static void name_block(struct store_block *block, const void *campaign)
{
	const struct machine *machine = ((const struct campaign *)campaign)->machine;

	block->address = machine_address(machine, block->location);
	block->function =
		textmap_function(machine_facts(machine)->textmap, block->location, &block->module);
}

/* What is wrong with the focus or the watches shows here, before the campaign is touched. */
static bool prepare(struct campaign *campaign, GError **err)
{
	if (!machine_settle(campaign->spec.machine, err))
		return false;

	RUN_LOCKED(campaign);
	if (!campaign->steering && !campaign->failure)
		campaign->steering = steering_new(&campaign->spec.steering, campaign->spec.machine,
						  campaign->spec.search.voice, err);
	return campaign->steering;
}

/* Takes @paths. */
static bool begin_search(struct campaign *campaign, struct paths *paths, GError **err)
{
	struct machine *machine = campaign->spec.machine;
	const struct machine_facts *facts = machine_facts(machine);
	struct store *store = campaign->spec.search.store;
	struct search_ground ground = {
		.facts = facts,
		.filter = facts->coverage != COVERAGE_NONE ? machine_filter(machine) : NULL,
		.namer = { name_block, campaign },
		.paths = paths,
	};

	resuming_begin_run(campaign);
	binaries_record(machine, store);
	campaign->reaching = reaching_new(machine, campaign->spec.steering.focus);
	ground.aim = steering_begin(campaign->steering, store);
	campaign->search = search_new(&campaign->spec.search, &ground, err);
	return campaign->search;
}

/* A restore may first fail long after the snapshot was made. */
static void say_notes(struct campaign *campaign, struct machine *machine)
{
	for (char *note; (note = machine_take_note(machine)); g_free(note))
		run_say(campaign, "%s", note);
}

static struct guest *try_to_start(struct campaign *campaign, struct outfit *outfit, GError **err)
{
	struct guest_plan plan = { 0 };
	struct paths *paths = NULL;
	GError *fatal = NULL;
	{
		RUN_LOCKED(campaign);
		plan.watches = steering_watches(campaign->steering, &plan.watches_are_optional);
		*outfit = (struct outfit){ campaign->machine, plan.watches };
	}
	g_autoptr(Guest) guest = guest_start(outfit->machine, &plan, err);

	RUN_LOCKED(campaign);
	say_notes(campaign, outfit->machine);
	if (!guest || campaign->search || campaign->failure)
		return g_steal_pointer(&guest);
	if (campaign->spec.takes_paths_now &&
	    !(paths = widening_list_paths(campaign, campaign->spec.machine, err)))
		return NULL;
	if (!begin_search(campaign, paths, &fatal))
		run_give_up(campaign, fatal);
	return g_steal_pointer(&guest);
}

static void give_up(struct campaign *campaign, const GError *cause)
{
	GError *error = g_error_copy(cause);

	if (campaign->search && cause->code != FAILURE_CANCELLED) {
		g_prefix_error(&error, "no guest can start: ");
		error->code = FAILURE_CANNOT_RUN;
	}
	run_give_up(campaign, error);
}

/* @tries counts this one. */
static void note_failure(struct campaign *campaign, const GError *cause, unsigned tries)
{
	RUN_LOCKED(campaign);

	if (tries == 1) {
		campaign->stalled++;
		campaign->stalled_at = run_seconds(campaign);
	}

	bool is_none_left = campaign->stalled == campaign->spec.guests;
	if (campaign->search
		    ? is_none_left && run_seconds(campaign) >= campaign->stalled_at + PATIENCE_S
		    : is_none_left || cause->code == FAILURE_INPUT)
		give_up(campaign, cause);
	else if (tries == 1)
		run_say(campaign, "a guest cannot start, and is tried again later: %s",
			cause->message);
}

struct guest *starting_next_guest(struct campaign *campaign, struct outfit *outfit)
{
	g_autoptr(GError) cause = NULL;
	g_autoptr(Guest) guest = NULL;
	unsigned tries = 0;

	if (!run_is_over(campaign) && !prepare(campaign, &cause)) {
		RUN_LOCKED(campaign);
		if (cause)
			run_give_up(campaign, g_steal_pointer(&cause));
		return NULL;
	}
	while (!run_is_over(campaign)) {
		g_autoptr(GError) error = NULL;

		if ((guest = try_to_start(campaign, outfit, &error)) || run_is_over(campaign))
			break;
		note_failure(campaign, error, ++tries);
		g_clear_error(&cause);
		cause = g_steal_pointer(&error);
		run_wait(campaign, 1 << MIN(tries - 1, MOST_DOUBLINGS));
	}

	RUN_LOCKED(campaign);
	if (guest && tries) {
		campaign->stalled--;
		run_say(campaign, "that guest has started now");
	}
	/* The time ran out with nothing running. */
	if (!guest && tries && campaign->stalled == campaign->spec.guests)
		give_up(campaign, cause);
	return run_is_over(campaign) ? NULL : g_steal_pointer(&guest);
}
