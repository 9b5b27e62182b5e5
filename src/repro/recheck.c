#include "repro/recheck.h"

#include "base/failure.h"
#include "base/textfile.h"
#include "crash/folder/folder.h"
#include "prog/check/expect.h"
#include "prog/core/tree.h"
#include "prog/disks/soundness.h"
#include "repro/causes.h"
#include "vm/checks/findings.h"

#include <string.h>
#include <sys/wait.h>

#define FEWEST_RUNS 3
#define MISS_CHANCE 0.01 /* that a bug which is still there shows in none of the runs */
#define LARGEST_LOG (1 << 20)
#define RECENT_WAIT_MS 3000

/* By how often repro.log says that this form of the reproducer crashed where it was found. */
static unsigned read_runs_needed(const char *folder, bool in_c)
{
	g_autofree char *path = g_build_filename(folder, CRASH_FILE_REPRO_LOG, NULL);
	g_autofree char *log = textfile_read(path, LARGEST_LOG, NULL);
	double rate =
		crash_folder_log_rate(log ?: "", in_c ? CRASH_FILE_REPRO_C : CRASH_FILE_REPRO_PROG);
	unsigned runs = 0;

	if (!rate)
		return 0;
	for (double chance = 1; rate > 0 && chance > MISS_CHANCE && runs < RECHECK_MOST_RUNS;
	     runs++)
		chance *= 1 - rate;
	return MAX(runs, FEWEST_RUNS);
}

bool recheck_read(struct recheck *check, const char *folder, bool in_c, GError **err)
{
	check->folder = folder;
	if (!(check->title = crash_folder_read_title(folder, err)))
		return false;
	check->report = crash_folder_read_report(folder);
	check->detector = detector_of_report(check->title, check->report);
	check->reproduced = crash_folder_has(folder, CRASH_FILE_REPRO_PROG);
	check->runs_needed = read_runs_needed(folder, in_c);
	return true;
}

bool recheck_read_script(struct recheck *check, const struct catalog *catalog, GError **err)
{
	g_autofree char *path = g_build_filename(
		check->folder, check->reproduced ? CRASH_FILE_REPRO_PROG : CRASH_FILE_RECENT, NULL);

	if ((check->script = script_read(catalog, path, err)) && !check->reproduced)
		check->script->timing.wait_ms = RECENT_WAIT_MS;
	return check->script;
}

void recheck_clear(struct recheck *check)
{
	script_free(check->script);
	g_free(check->title);
	g_free(check->report);
}

unsigned recheck_runs(const struct recheck *check)
{
	return check->runs_needed ?: FEWEST_RUNS;
}

/* The kernel's own fault injection needs no check to be on. */
static unsigned checks_of(const struct machine *machine)
{
	const struct machine_facts *facts = machine_facts(machine);

	return facts->chosen.checks |
	       (facts->features & WIRE_HAS_FAULTS ? WIRE_CHECK_ALLOCATIONS : 0);
}

/* After a run with no crash, which gave @outcome. That becomes the outcome of the other numbers. */
static bool try_other_causes(const struct recheck *check, struct machine *machine, unsigned checks,
			     struct outcome *outcome, GError **err)
{
	g_autoptr(Script) varied = checks ? causes_vary(check->script, outcome) : NULL;

	if (!varied)
		return true;
	outcome_clear(outcome);
	return replay_script(machine, varied, (struct guest_plan){ 0 }, outcome, err);
}

static bool has_causes(unsigned checks, const struct outcome *outcome, GError **err)
{
	if (checks & WIRE_CHECK_ALLOCATIONS && !outcome->allocations)
		return fail(err, FAILURE_CANNOT_RUN,
			    "in this build, the call whose allocation is to fail makes none");
	return !(checks & WIRE_CHECK_RACES) || outcome->points ||
	       fail(err, FAILURE_CANNOT_RUN,
		    "in this build, the call that is to be held runs none of the chosen code");
}

bool recheck_run(const struct recheck *check, struct machine *machine, GBytes *file,
		 struct outcome *outcome, GError **err)
{
	const struct guest_plan plan = { .file = file, .file_ms = replay_limit_ms(check->script) };

	if (!(file ? replay_file(machine, plan, outcome, err)
		   : replay_script(machine, check->script, plan, outcome, err)))
		return false;

	/* Also if the worker died, which a fault that its call did not use up can make it do. */
	const unsigned checks =
		file || !check->reproduced
			? 0
			: causes_find_checks(check->title, check->script) & checks_of(machine);
	if (!outcome->report && outcome->state == GUEST_RUNNING && !outcome->missing &&
	    !try_other_causes(check, machine, checks, outcome, err))
		return false;
	if (outcome->report)
		return true;
	if (outcome->state != GUEST_RUNNING)
		return fail(err, FAILURE_CANNOT_RUN, "the guest %s",
			    guest_state_text(outcome->state));
	/* Of recent programs, many fail in all sorts of ways. */
	if (outcome->missing && check->reproduced)
		return fail(err, FAILURE_CANNOT_RUN,
			    "this kernel lacks what the reproducer needs: %s gave %s",
			    outcome->missing->name, strerrorname_np(outcome->missing_error));
	if (outcome->cut_off && check->reproduced)
		return fail(
			err, FAILURE_CANNOT_RUN,
			"the reproducer's process died or got stuck before its last call returned");
	if (outcome->status)
		return fail(err, FAILURE_CANNOT_RUN, CRASH_FILE_REPRO_C " ended with %s %d",
			    WIFEXITED(outcome->status) ? "status" : "signal",
			    WIFEXITED(outcome->status) ? WEXITSTATUS(outcome->status)
						       : WTERMSIG(outcome->status));
	return has_causes(checks, outcome, err);
}

static bool has_checks(const struct recheck *check, const struct machine *machine, GError **err)
{
	const unsigned needed = causes_find_checks(check->title, check->script);
	const unsigned missing = needed & ~checks_of(machine);

	if (missing == WIRE_CHECK_ALLOCATIONS)
		return fail(
			err, FAILURE_CANNOT_RUN,
			"this kernel lacks CONFIG_FAULT_INJECTION, and the allocations check is "
			"off; the reproducer needs one of them");
	if (needed & ~machine_facts(machine)->emulated_checks & WIRE_CHECK_ALLOCATIONS &&
	    findings_failed_outside_call(check->report))
		return fail(err, FAILURE_CANNOT_RUN,
			    "an allocation has to fail outside the calling task, which this "
			    "kernel's fault injection cannot do; use a build without it");
	return !missing || fail(err, FAILURE_CANNOT_RUN, "the %s check, which found it, is off",
				check_names[g_bit_nth_lsf(missing & ~WIRE_CHECK_ALLOCATIONS, -1)]);
}

bool recheck_could_show(const struct recheck *check, struct machine *machine, GError **err)
{
	if (!has_checks(check, machine, err))
		return false;
	if (!check->script)
		return !check->detector || detector_check(check->detector, machine, err);
	if (!check->reproduced)
		return fail(err, FAILURE_CANNOT_RUN, "%s",
			    crash_folder_has(check->folder, CRASH_FILE_REPRO_LOG)
				    ? "it did not reproduce where it was found either; "
				      "see " CRASH_FILE_REPRO_LOG
				    : "it was never reproduced; resume its campaign to make a "
				      "reproducer");
	if (!check->runs_needed)
		return fail(err, FAILURE_CANNOT_RUN,
			    "it did not crash in this form where it was found either; "
			    "see " CRASH_FILE_REPRO_LOG);
	for (size_t i = 0;
	     g_str_has_prefix(check->title, EXPECT_FSCK) && i < check->script->steps->len; i++)
		if (!soundness_trusts_fsck(script_step(check->script, i)->prog, err))
			return false;
	return !check->detector || detector_check(check->detector, machine, err);
}
