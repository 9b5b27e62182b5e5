#include "fuzz/crashes.h"

#include "base/failure.h"
#include "base/folder.h"
#include "crash/folder/folder.h"
#include "crash/symbolise.h"
#include "fuzz/losses.h"
#include "fuzz/owners.h"
#include "fuzz/suspects.h"
#include "repro/setup/modules.h"
#include "store/merging.h"

/* A guest that dies this often, with no report and no program done, will never work. */
#define BARREN_GUESTS 5
#define LOST_GUEST_FOLDER "last-lost-guest"
#define AT_LOAD "It came as the modules loaded, so it needs no reproducer.\n"

/* Slow, with a long history or DWARF to read, so other guests must not wait for it. */
static bool write_evidence(const struct campaign *campaign, const struct guest_end *end,
			   const struct report *report, const char *title, const char *folder,
			   GError **err)
{
	const struct machine_spec *machine = machine_spec(end->machine);
	g_autoptr(GHashTable) attachments = report ? suspects_attach(campaign, end, report) : NULL;
	g_autofree char *recent = history_print(end->history);
	g_autofree char *post_mortem =
		end->guest ? history_post_mortem(end->history, machine->options->workers) : NULL;
	g_autofree char *text =
		report ? symbolise_report(report->text, machine->kernel, machine->modules) : NULL;
	struct evidence evidence = {
		.title = title,
		.report = text,
		.console = end->guest ? guest_console(end->guest)
				      : machine_facts(end->machine)->boot_console,
		.recent_programs = recent,
		.post_mortem = post_mortem,
		.attachments = attachments,
	};

	return g_file_test(folder, G_FILE_TEST_IS_DIR)
		       ? crash_folder_rewrite(&evidence, folder, err)
		       : crash_folder_write(&evidence, folder, err);
}

/* Returns its case. @to_file says if the caller is to write the folder. */
static struct crash_case *note_strike(struct campaign *campaign, const struct guest_end *end,
				      const struct report *report, bool *to_file)
{
	RUN_LOCKED(campaign);
	struct crash_case *crash = casebook_match(campaign->casebook, report->title);
	bool in_program = end->faulted_call || report->in_call;

	hazards_strike(
		campaign->hazards, crash->title, in_program ? history_last(end->history) : NULL,
		in_program ? end->faulted_call ?: end->running_call : NULL, run_seconds(campaign));
	campaign->barren_guests = 0;
	if (!crash->strikes++)
		run_say(campaign, "%s: %s", crash->state == CASE_IGNORED ? "ignoring" : "crash",
			crash->title);
	if (crash->state == CASE_IGNORED)
		return NULL;
	campaign->crashes++;
	if (campaign->spec.stop_on_crash)
		g_atomic_int_set(&campaign->enough, 1);
	/* Someone may have deleted its folder. */
	if (crash->state != CASE_FILING && crash->state != CASE_REPRODUCING &&
	    !crash_folder_has(crash->folder, CRASH_FILE_TITLE))
		crash->state = CASE_OPEN;
	if ((*to_file = crash->state == CASE_OPEN))
		crash->state = CASE_FILING;
	if (*to_file && crash_folder_has(crash->folder, CRASH_FILE_TITLE) &&
	    !crash_folder_has(crash->folder, CRASH_FILE_REPRO_LOG))
		store_shelve_crash(campaign->spec.search.store, crash->folder);
	return crash;
}

static bool record_crash(struct campaign *campaign, const struct guest_end *end,
			 const struct report *report, GError **err)
{
	bool to_file = false;
	struct crash_case *crash = note_strike(campaign, end, report, &to_file);

	if (!crash)
		return true;
	if (to_file && !write_evidence(campaign, end, report, crash->title, crash->folder, err))
		return false;
	if (to_file && !end->guest &&
	    !folder_write(crash->folder, CRASH_FILE_REPRO_LOG, AT_LOAD, strlen(AT_LOAD), err))
		return false;

	RUN_LOCKED(campaign);
	if (to_file)
		crash->state = end->guest ? CASE_WAITING : CASE_CLOSED;
	store_count_crash(campaign->spec.search.store, crash->title);
	return store_commit(campaign->spec.search.store, err);
}

/* With no report there is no crash to file, but the user may want to look. */
static bool record_loss(struct campaign *campaign, const struct guest_end *end, GError **err)
{
	RUN_LOCKED(campaign);
	g_autofree char *folder = store_path(campaign->spec.search.store, LOST_GUEST_FOLDER);
	g_autofree char *message =
		g_strdup_printf("a guest %s; its console and last programs are in %s",
				guest_state_text(end->state), folder);

	campaign->barren_guests = end->barren ? campaign->barren_guests + 1 : 0;
	if (!write_evidence(campaign, end, NULL, NULL, folder, err))
		return false;
	if (campaign->barren_guests >= BARREN_GUESTS * campaign->spec.guests)
		return fail(err, FAILURE_CANNOT_RUN, "guest after guest ran no program: %s",
			    message);
	run_say(campaign, "%s", message);
	return true;
}

bool crashes_record(struct campaign *campaign, const struct guest_end *end, GError **err)
{
	g_autoptr(Report) report = guest_died_silently(end->state) ? losses_judge(campaign, end)
								   : guest_take_report(end->guest);
	g_autoptr(Report) owned = report ? owners_learn(campaign->owners, end, report) : NULL;

	return report ? record_crash(campaign, end, owned ?: report, err)
		      : record_loss(campaign, end, err);
}

bool crashes_record_load(struct campaign *campaign, GError **err)
{
	const struct history none = { 0 };
	struct guest_end end = { .machine = campaign->spec.machine, .history = &none };
	size_t index = 0;

	if (!g_atomic_int_compare_and_exchange(&campaign->has_recorded_load, 0, 1))
		return true;
	for (const struct report *report; (report = modules_load_report(end.machine, &index));)
		if (!record_crash(campaign, &end, report, err))
			return false;
	return true;
}
