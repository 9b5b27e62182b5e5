#include "fuzz/widening.h"

#include "base/failure.h"
#include "fuzz/binaries.h"
#include "vm/transport/agent.h"

/* By then the search has skimmed what is built in. */
#define WIDEN_AFTER_S 60
#define TRIES 3 /* the host may be short of memory for one more guest just now */
#define TRY_AGAIN_S 30
#define IDLE_US (50 * G_TIME_SPAN_MILLISECOND)

static bool check_victim(const char *victim, const char *listing, GError **err)
{
	g_autoptr(Paths) paths = paths_new(listing, true);

	if (!*listing)
		return fail(err, FAILURE_INPUT,
			    "-V %s: the guest has no such folder or file; it sees none of this "
			    "machine's, so name one under its /dev, /proc or /sys, and give "
			    "--module if a module makes it",
			    victim);
	return paths_matching(paths, PATHS_VICTIMS)->len ||
	       fail(err, FAILURE_INPUT,
		    "-V %s: it has no file to open; those that would only stop the guest or forge "
		    "a "
		    "report are left out",
		    victim);
}

struct paths *widening_list_paths(const struct campaign *campaign, struct machine *machine,
				  GError **err)
{
	static const char *const everywhere[] = { "/dev", "/proc", "/sys", NULL };
	const char *const *victims = campaign->spec.victims;
	g_autoptr(Instance) instance = machine_boot(machine, err);
	g_autoptr(GString) all = g_string_new(NULL);

	if (!instance)
		return NULL;
	for (const char *const *folder = victims ?: everywhere; *folder; folder++) {
		g_autofree char *plain = g_canonicalize_filename(*folder, "/");
		g_autofree char *listing = agent_list_folder(instance, plain, err);

		if (!listing)
			return NULL;
		if (victims && !check_victim(*folder, listing, err))
			return NULL;
		g_string_append(all, listing);
	}
	return paths_new(all->str, victims);
}

static bool is_due(struct campaign *campaign)
{
	RUN_LOCKED(campaign);

	return campaign->search && search_has_begun(campaign->search) &&
	       run_seconds(campaign) >=
		       campaign->tally.stats.seconds_to_first_program + WIDEN_AFTER_S;
}

static bool widen(struct campaign *campaign, GError **err)
{
	const GPtrArray *names = campaign->spec.search.spares->later;
	g_autoptr(Machine) wider = NULL;
	struct paths *paths = NULL;

	if (names->len && (!(wider = machine_extend(campaign->spec.machine,
						    (const char *const *)names->pdata, err)) ||
			   !machine_settle(wider, err)))
		return false;
	if (campaign->wants_paths &&
	    !(paths = widening_list_paths(campaign, wider ?: campaign->spec.machine, err)))
		return false;
	if (wider)
		machine_drop_first(wider);

	RUN_LOCKED(campaign);
	if (wider) {
		run_say(campaign, "going on with %u of the kernel's modules",
			machine_spec(wider)->modules->len);
		campaign->machine = campaign->wider = g_steal_pointer(&wider);
		binaries_record(campaign->machine, campaign->spec.search.store);
	}
	search_widen(campaign->search, machine_facts(campaign->machine), paths);
	return true;
}

/* Returns whether to try again. */
static bool try_to_widen(struct campaign *campaign, bool is_last)
{
	g_autoptr(GError) cause = NULL;

	if (widen(campaign, &cause) || cause->code == FAILURE_CANCELLED)
		return false;

	RUN_LOCKED(campaign);
	bool goes_on = !is_last && cause->code != FAILURE_INPUT;
	run_say(campaign, "going on without the kernel's other modules and its paths%s: %s",
		goes_on ? " for now" : "", cause->message);
	return goes_on;
}

void *widening_run(void *data)
{
	struct campaign *campaign = data;

	if (!campaign->spec.search.spares->later->len && !campaign->wants_paths)
		return NULL;
	while (!run_is_over(campaign) && !is_due(campaign))
		g_usleep(IDLE_US);
	for (int tries = 1; !run_is_over(campaign) && try_to_widen(campaign, tries == TRIES);
	     tries++)
		run_wait(campaign, TRY_AGAIN_S);
	return NULL;
}
