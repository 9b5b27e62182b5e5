#include "fuzz/crashes/reproducers.h"

#include "base/failure.h"
#include "base/folder.h"
#include "base/text/plural.h"
#include "crash/folder/folder.h"
#include "crash/symbolise.h"
#include "repro/reproduce.h"
#include "repro/setup/attachments.h"
#include "store/files.h"
#include "store/sync/merging.h"

#include <malloc.h>
#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>

/* Moves it into a draft first, so that a killed run leaves no half-deleted folder. */
static void remove_folder(const char *folder)
{
	g_autofree char *parent = g_path_get_dirname(folder);
	g_autoptr(FolderDraft) draft = folder_draft_new(parent, NULL);
	g_autofree char *inside = draft ? g_build_filename(draft, "crash", NULL) : NULL;

	if (inside)
		rename(folder, inside);
}

/* The folder goes to @owned, unless that has its own. */
static bool move_folder(const struct crashes_spec *spec, const struct known_crash *crash,
			struct known_crash *owned, const char *report, GError **err)
{
	if (owned->state != KNOWN_OPEN && crash_folder_has(owned->folder, CRASH_FILE_TITLE)) {
		remove_folder(crash->folder);
		return true;
	}
	store_shelve_crash(spec->run->store, owned->folder);
	if (rename(crash->folder, owned->folder))
		return fail(err, FAILURE_CANNOT_RUN, "%s: %s", owned->folder, g_strerror(errno));
	if (owned->state != KNOWN_IGNORED)
		owned->state = KNOWN_WAITING;
	owned->is_slow = crash->is_slow;
	return crash_folder_rewrite(&(struct crash_files){ owned->title, .report = report },
				    owned->folder, err);
}

/*
 * Reproduction found the owner of a slab object, and so the real @title. The old title stays open,
 * since another bug may get it next.
 */
static bool retitle(const struct crashes_spec *spec, struct known_crash *crash, const char *title,
		    const char *report, GError **err)
{
	struct store *store = spec->run->store;
	struct known_crash *owned = known_crashes_match(spec->known, title);

	if (owned == crash) {
		crash->state = KNOWN_WAITING;
		return crash_folder_rewrite(&(struct crash_files){ .report = report },
					    crash->folder, err);
	}
	run_say(spec->run, "\"%s\" is: %s", crash->title, title);
	if (!move_folder(spec, crash, owned, report, err))
		return false;
	store_rename_crash(store, crash->title, owned->title);
	avoided_calls_hit(spec->avoided, owned->title, NULL, NULL, run_seconds(spec->run));
	owned->hits += crash->hits;
	crash->state = KNOWN_OPEN;
	crash->hits = 0;
	crash->is_slow = false;
	return store_commit(store, err);
}

static char *journal_path(const struct crashes_spec *spec, const struct known_crash *crash,
			  bool is_slow)
{
	g_autofree char *name = g_path_get_basename(crash->folder);
	g_autofree char *path = g_strconcat(STORE_TRIALS "/", name, is_slow ? ".slow" : "", NULL);

	return store_path(spec->run->store, path);
}

static void remove_journals(const struct crashes_spec *spec, const struct known_crash *crash)
{
	g_autofree char *quick = journal_path(spec, crash, false);
	g_autofree char *slow = journal_path(spec, crash, true);

	unlink(quick);
	unlink(slow);
}

static void attempt(const struct crashes_spec *spec, struct known_crash *crash)
{
	const struct machine_spec *machine = machine_spec(spec->machine);
	g_autoptr(Catalog) own = attachments_load_learned(crash->folder, machine->options->arch);
	g_auto(Reproduction) found = { 0 };
	g_autoptr(GError) error = NULL;
	g_autofree char *path = journal_path(spec, crash, crash->is_slow);
	g_autoptr(Journal) journal = journal_open(path);
	bool done = reproduce(spec->machine, own ?: spec->run->catalog, crash->folder,
			      !crash->is_slow, journal, &found, &error);
	g_autofree char *owned_report =
		found.owned ? symbolise_report(found.owned->text, machine->kernel, machine->modules)
			    : NULL;
	RUN_LOCKED(spec->run);

	if (done && (found.script || found.owned || crash->is_slow))
		remove_journals(spec, crash);
	if (g_error_matches(error, FAILURE, FAILURE_CANCELLED) ||
	    (found.owned && retitle(spec, crash, found.owned->title, owned_report, &error)))
		return;
	if (done && !error && !found.script && !crash->is_slow) {
		crash->is_slow = true;
		crash->state = KNOWN_WAITING;
		return;
	}
	/* A guest that cannot start for this crash does not end the campaign. */
	known_crash_attempted(crash, found.script);
	if (error) {
		run_say(spec->run, "left \"%s\" to a later run: %s", crash->title, error->message);
	} else if (!found.script) {
		run_say(spec->run, "not reproduced: %s", crash->title);
	} else {
		size_t calls = script_call_count(found.script);

		known_crashes_avoid(spec->known, crash, run_seconds(spec->run));
		run_say(spec->run, "reproduced with %zu call%s: %s", calls, plural(calls),
			crash->title);
	}
}

static struct known_crash *take_next(const struct crashes_spec *spec)
{
	RUN_LOCKED(spec->run);
	struct known_crash *crash = known_crashes_next(spec->known);

	if (crash && !crash->is_slow)
		run_say(spec->run, "reproducing: %s", crash->title);
	if (crash)
		crash->state = KNOWN_REPRODUCING;
	return crash;
}

struct task {
	const struct crashes_spec *spec;
	struct known_crash *crash;
	int thread, is_over;
};

static void *run_task(void *data)
{
	struct task *task = data;

	g_atomic_int_set(&task->thread, gettid());
	attempt(task->spec, task->crash);
	g_atomic_int_set(&task->is_over, 1);
	return NULL;
}

/*
 * A long attempt gives way to the fuzzing where there is no core to spare. Each QEMU inherits the
 * priority of its thread, which is a new one since only root can raise a priority again.
 */
static void attempt_in_thread(const struct crashes_spec *spec, struct known_crash *crash)
{
	struct task task = { spec, crash, 0, 0 };
	const double slow_at = run_seconds(spec->run) + REPRODUCER_QUICK_S;
	const int niceness = getpriority(PRIO_PROCESS, gettid()) + REPRODUCER_NICENESS;
	GThread *thread = g_thread_new("reproduce", run_task, &task);

	while (!g_atomic_int_get(&task.is_over) &&
	       (!g_atomic_int_get(&task.thread) || run_seconds(spec->run) < slow_at))
		g_usleep(RUN_IDLE_US);
	if (!g_atomic_int_get(&task.is_over))
		setpriority(PRIO_PROCESS, task.thread, niceness);
	g_thread_join(thread);
}

bool reproducers_attempt_next(const struct crashes_spec *spec)
{
	struct known_crash *crash = take_next(spec);

	if (!crash)
		return false;
	attempt_in_thread(spec, crash);
	malloc_trim(0); /* copies of a history take hundreds of megabytes */
	return true;
}
