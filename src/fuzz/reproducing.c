/* The thread of fuzz/crashes.h that makes reproducers. */
#include "base/failure.h"
#include "base/folder.h"
#include "base/plural.h"
#include "crash/folder/folder.h"
#include "crash/symbolise.h"
#include "fuzz/crashes.h"
#include "repro/reproduce.h"
#include "store/merging.h"

#include <stdio.h>

#define IDLE_US (20 * G_TIME_SPAN_MILLISECOND)

static struct crash_case *next_case(struct campaign *campaign)
{
	RUN_LOCKED(campaign);
	struct crash_case *crash = campaign->search && campaign->spec.reproduces
					   ? casebook_next(campaign->casebook)
					   : NULL;

	if (crash && !crash->is_slow)
		run_say(campaign, "reproducing: %s", crash->title);
	if (crash)
		crash->state = CASE_REPRODUCING;
	else if (!campaign->fuzzers)
		g_atomic_int_set(campaign->spec.stop, 1);
	return crash;
}

/* By way of a draft, so that a kill leaves no half of it. */
static void remove_folder(const char *folder)
{
	g_autofree char *parent = g_path_get_dirname(folder);
	g_autoptr(FolderDraft) draft = folder_draft_new(parent, NULL);
	g_autofree char *inside = draft ? g_build_filename(draft, "crash", NULL) : NULL;

	if (inside)
		rename(folder, inside);
}

/* The evidence goes to @owned, unless that has its own. */
static bool move_evidence(struct campaign *campaign, const struct crash_case *crash,
			  struct crash_case *owned, const char *report, GError **err)
{
	if (owned->state != CASE_OPEN && crash_folder_has(owned->folder, CRASH_FILE_TITLE)) {
		remove_folder(crash->folder);
		return true;
	}
	store_shelve_crash(campaign->spec.search.store, owned->folder);
	if (rename(crash->folder, owned->folder))
		return fail(err, FAILURE_CANNOT_RUN, "%s: %s", owned->folder, g_strerror(errno));
	if (owned->state != CASE_IGNORED)
		owned->state = CASE_WAITING;
	owned->is_slow = crash->is_slow;
	return crash_folder_rewrite(&(struct evidence){ owned->title, .report = report },
				    owned->folder, err);
}

/*
 * For a slab report whose owner one replay did not give. The title of @crash only stood in, and
 * stays open, since another bug may get it next.
 */
static bool retitle(struct campaign *campaign, struct crash_case *crash, const char *title,
		    const char *report, GError **err)
{
	struct store *store = campaign->spec.search.store;
	struct crash_case *owned = casebook_match(campaign->casebook, title);

	if (owned == crash) {
		crash->state = CASE_WAITING;
		return crash_folder_rewrite(&(struct evidence){ .report = report }, crash->folder,
					    err);
	}
	run_say(campaign, "\"%s\" is: %s", crash->title, title);
	if (!move_evidence(campaign, crash, owned, report, err))
		return false;
	store_rename_crash(store, crash->title, owned->title);
	hazards_strike(campaign->hazards, owned->title, NULL, NULL, run_seconds(campaign));
	owned->strikes += crash->strikes;
	crash->state = CASE_OPEN;
	crash->strikes = 0;
	crash->is_slow = false;
	return store_commit(store, err);
}

static void reproduce_case(struct campaign *campaign, struct crash_case *crash)
{
	const struct machine_spec *machine = machine_spec(campaign->spec.machine);
	g_auto(Reproduction) found = { 0 };
	g_autoptr(GError) error = NULL;
	bool done = reproduce(campaign->spec.machine, campaign->spec.search.catalog, crash->folder,
			      !crash->is_slow, &found, &error);
	g_autofree char *owned_report =
		found.owned ? symbolise_report(found.owned->text, machine->kernel, machine->modules)
			    : NULL;
	RUN_LOCKED(campaign);

	if (g_error_matches(error, FAILURE, FAILURE_CANCELLED) ||
	    (found.owned && retitle(campaign, crash, found.owned->title, owned_report, &error)))
		return;
	if (done && !error && !found.script && !crash->is_slow) {
		crash->is_slow = true;
		crash->state = CASE_WAITING;
		return;
	}
	/* A guest that cannot start for this crash does not end the campaign. */
	crash_case_attempted(crash, found.script);
	if (error) {
		run_say(campaign, "left \"%s\" to a later run: %s", crash->title, error->message);
	} else if (!found.script) {
		run_say(campaign, "not reproduced: %s", crash->title);
	} else {
		size_t calls = script_call_count(found.script);

		hazards_learn(campaign->hazards, crash->title, found.script, run_seconds(campaign));
		run_say(campaign, "reproduced with %zu call%s: %s", calls, plural(calls),
			crash->title);
	}
}

void *crashes_reproduce(void *data)
{
	struct campaign *campaign = data;

	while (!run_is_stopping(campaign)) {
		struct crash_case *crash = next_case(campaign);

		if (crash)
			reproduce_case(campaign, crash);
		else
			g_usleep(IDLE_US);
	}
	return NULL;
}
