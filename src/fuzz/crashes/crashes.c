#include "fuzz/crashes/crashes.h"

#include "base/failure.h"
#include "base/folder.h"
#include "crash/folder/folder.h"
#include "crash/symbolise.h"
#include "fuzz/crashes/silent_deaths.h"
#include "fuzz/crashes/slab_owners.h"
#include "prog/disks/soundness.h"
#include "repro/setup/attachments.h"
#include "repro/setup/modules.h"
#include "store/sync/merging.h"

#define LOST_GUEST_FOLDER "last-lost-guest"
#define AT_LOAD "It came as the modules loaded, so it needs no reproducer.\n"

struct crashes {
	struct crashes_spec spec;
	struct silent_deaths *silent_deaths;
	struct slab_owners *owners;
	uint64_t count;
	unsigned idle_deaths; /* in a row: guests that died with no report and no program done */
	int has_recorded_load;
};

struct crashes *crashes_new(const struct crashes_spec *spec)
{
	struct crashes *crashes = g_new0(struct crashes, 1);

	crashes->spec = *spec;
	crashes->silent_deaths = silent_deaths_new(spec->run);
	crashes->owners = slab_owners_new(spec->machine);
	return crashes;
}

void crashes_free(struct crashes *crashes)
{
	if (!crashes)
		return;
	silent_deaths_free(crashes->silent_deaths);
	slab_owners_free(crashes->owners);
	g_free(crashes);
}

uint64_t crashes_count(const struct crashes *crashes)
{
	return crashes->count;
}

/* Of the guest's optional modules, a folder names only those that its report or programs show. */
static GHashTable *attach(const struct crashes_spec *spec, const struct guest_end *end,
			  const struct report *report)
{
	const GPtrArray *modules = machine_spec(end->machine)->modules;
	g_autoptr(GHashTable) suspects = modules_of_report(report->text);
	g_autoptr(GPtrArray) names = g_ptr_array_new_null_terminated(1, NULL, true);

	for (const GList *link = end->history.jobs.head; link; link = link->next)
		modules_add_of_program(suspects, ((const struct job *)link->data)->prog);
	for (size_t i = machine_spec(spec->machine)->modules->len; i < modules->len; i++) {
		char *name = ((const struct module *)modules->pdata[i])->name;

		if (g_hash_table_contains(suspects, name) && machine_has_loaded(end->machine, name))
			g_ptr_array_add(names, name);
	}
	return attachments_with_modules(spec->attachments, spec->machine,
					(const char *const *)names->pdata);
}

/* Slow, with a long history or DWARF to read, so other guests must not wait for it. */
static bool write_folder(const struct crashes *crashes, const struct guest_end *end,
			 const struct report *report, const char *title, const char *folder,
			 GError **err)
{
	const struct machine_spec *machine = machine_spec(end->machine);
	g_autoptr(GHashTable) attachments = report ? attach(&crashes->spec, end, report) : NULL;
	g_autofree char *recent = history_print(&end->history);
	g_autofree char *post_mortem =
		end->guest ? history_post_mortem(&end->history, machine->options->workers) : NULL;
	g_autofree char *text =
		report ? symbolise_report(report->text, machine->kernel, machine->modules) : NULL;
	struct crash_files files = {
		.title = title,
		.report = text,
		.console = end->guest ? guest_console(end->guest)
				      : machine_facts(end->machine)->boot_console,
		.recent_programs = recent,
		.post_mortem = post_mortem,
		.attachments = attachments,
	};

	return g_file_test(folder, G_FILE_TEST_IS_DIR) ? crash_folder_rewrite(&files, folder, err)
						       : crash_folder_write(&files, folder, err);
}

/* Returns NULL if it is ignored. @to_file says if the caller is to write the folder. */
static struct known_crash *note_hit(struct crashes *crashes, const struct guest_end *end,
				    const struct report *report, bool *to_file)
{
	struct run *run = crashes->spec.run;
	RUN_LOCKED(run);
	struct known_crash *crash = known_crashes_match(crashes->spec.known, report->title);
	bool in_program = end->faulted_call || report->in_call;

	avoided_calls_hit(crashes->spec.avoided, crash->title,
			  in_program ? history_last(&end->history) : NULL,
			  in_program ? end->faulted_call ?: end->running_call : NULL,
			  run_seconds(run));
	crashes->idle_deaths = 0;
	if (!crash->hits++)
		run_say(run, "%s: %s", crash->state == KNOWN_IGNORED ? "ignoring" : "crash",
			crash->title);
	if (crash->state == KNOWN_IGNORED)
		return NULL;
	crashes->count++;
	if (crashes->spec.stops_fuzzing)
		run_end_fuzzing(run);
	/* Someone may have deleted its folder. */
	if (crash->state != KNOWN_FILING && crash->state != KNOWN_REPRODUCING &&
	    !crash_folder_has(crash->folder, CRASH_FILE_TITLE))
		crash->state = KNOWN_OPEN;
	if ((*to_file = crash->state == KNOWN_OPEN))
		crash->state = KNOWN_FILING;
	if (*to_file && crash_folder_has(crash->folder, CRASH_FILE_TITLE) &&
	    !crash_folder_has(crash->folder, CRASH_FILE_REPRO_LOG))
		store_shelve_crash(run->store, crash->folder);
	return crash;
}

static bool record_crash(struct crashes *crashes, const struct guest_end *end,
			 const struct report *report, GError **err)
{
	bool to_file = false;
	struct known_crash *crash = note_hit(crashes, end, report, &to_file);

	if (!crash)
		return true;
	if (to_file && !write_folder(crashes, end, report, crash->title, crash->folder, err))
		return false;
	if (to_file && !end->guest &&
	    !folder_write(crash->folder, CRASH_FILE_REPRO_LOG, AT_LOAD, strlen(AT_LOAD), err))
		return false;

	struct run *run = crashes->spec.run;
	RUN_LOCKED(run);
	if (to_file)
		crash->state = end->guest ? KNOWN_WAITING : KNOWN_CLOSED;
	store_count_crash(run->store, crash->title);
	return store_commit(run->store, err);
}

/* With no report there is no crash to file, but the user may want to look. */
static bool record_loss(struct crashes *crashes, const struct guest_end *end, GError **err)
{
	struct run *run = crashes->spec.run;
	RUN_LOCKED(run);
	g_autofree char *folder = store_path(run->store, LOST_GUEST_FOLDER);
	g_autofree char *message =
		g_strdup_printf("a guest %s; its console and last programs are in %s",
				guest_state_text(end->state), folder);

	crashes->idle_deaths = end->ran_nothing ? crashes->idle_deaths + 1 : 0;
	if (!write_folder(crashes, end, NULL, NULL, folder, err))
		return false;
	if (crashes->idle_deaths >= CRASH_MAX_IDLE_DEATHS * crashes->spec.guests)
		return fail(err, FAILURE_CANNOT_RUN, "guest after guest ran no program: %s",
			    message);
	run_say(run, "%s", message);
	return true;
}

/* Btrfs uses WARN to say that it has given up a transaction, which damage may rightly cause. */
static bool complains_of_damage(const struct report *report, const struct prog *prog)
{
	return prog && soundness_has_changed_image(prog) &&
	       g_str_has_prefix(report->text, "BTRFS: Transaction aborted");
}

bool crashes_record(struct crashes *crashes, const struct guest_end *end, GError **err)
{
	g_autoptr(Report) report = guest_died_silently(end->state)
					   ? silent_deaths_judge(crashes->silent_deaths, end)
					   : guest_take_report(end->guest);

	if (report && complains_of_damage(report, history_last(&end->history)))
		return true;
	g_autoptr(Report) owned = report ? slab_owners_learn(crashes->owners, end, report) : NULL;

	return report ? record_crash(crashes, end, owned ?: report, err)
		      : record_loss(crashes, end, err);
}

bool crashes_record_load(struct crashes *crashes, GError **err)
{
	struct guest_end end = { .machine = crashes->spec.machine };
	size_t index = 0;

	if (!g_atomic_int_compare_and_exchange(&crashes->has_recorded_load, 0, 1))
		return true;
	for (const struct report *report; (report = modules_load_report(end.machine, &index));)
		if (!record_crash(crashes, &end, report, err))
			return false;
	return true;
}
