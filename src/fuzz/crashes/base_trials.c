#include "fuzz/crashes/base_trials.h"

#include "base/failure.h"

static struct known_crash *crash_at(const struct base_trials *trials, size_t index)
{
	const GPtrArray *crashes = known_crashes_all(trials->known);

	return trials->base && index < crashes->len ? crashes->pdata[index] : NULL;
}

/* One that would not reproduce gets its turn too, so that the user hears why it counts. */
static bool awaits_trial(const struct known_crash *crash)
{
	return !crash->was_tried_on_base &&
	       (crash->state == KNOWN_CLOSED || (crash->state == KNOWN_OPEN && crash->attempts));
}

static bool is_pending(const struct base_trials *trials, const struct known_crash *crash)
{
	return awaits_trial(crash) || crash->is_on_trial || crash->state == KNOWN_FILING ||
	       (trials->reproduces && known_crash_is_unfinished(crash));
}

bool base_trials_are_pending(const struct base_trials *trials, bool only_hit)
{
	const struct known_crash *crash;

	for (size_t i = 0; (crash = crash_at(trials, i)); i++)
		if ((crash->hits || !only_hit) && is_pending(trials, crash))
			return true;
	return false;
}

uint64_t base_trials_hits_on_base(const struct base_trials *trials)
{
	const struct known_crash *crash;
	uint64_t hits = 0;

	for (size_t i = 0; (crash = crash_at(trials, i)); i++)
		hits += crash->is_on_base ? crash->hits : 0;
	return hits;
}

static void stop_at_new_crash(const struct base_trials *trials)
{
	RUN_LOCKED(trials->run);
	const struct known_crash *crash;

	for (size_t i = 0; trials->stops_fuzzing && (crash = crash_at(trials, i)); i++)
		if (crash->hits && crash->state != KNOWN_IGNORED && !crash->is_on_base &&
		    !is_pending(trials, crash))
			run_end_fuzzing(trials->run);
}

/* Those that this run has met go first, since they decide how it ends. */
static struct known_crash *take_next(const struct base_trials *trials)
{
	RUN_LOCKED(trials->run);
	struct known_crash *crash, *next = NULL;

	for (size_t i = 0; (crash = crash_at(trials, i)); i++)
		if (awaits_trial(crash) && (!next || crash->hits > next->hits))
			next = crash;
	if (next)
		next->was_tried_on_base = next->is_on_trial = true;
	return next;
}

static void try_crash(const struct base_trials *trials, struct known_crash *crash)
{
	struct run *run = trials->run;
	struct base_verdict verdict = { 0 };
	g_autoptr(GError) error = NULL;
	bool tried = base_try(trials->base, run->catalog, crash->folder, &verdict, &error);
	g_autofree char *other = verdict.other_title;
	RUN_LOCKED(run);

	crash->is_on_trial = false;
	crash->is_on_base = verdict.has_crash;
	if (!tried) {
		const char *why = run_is_stopping(run) ? "the run ended first" : error->message;

		store_set_on_base(run->store, crash->title, ANSWER_UNKNOWN, why);
		run_say(run, "no verdict from the base on \"%s\": %s", crash->title, why);
		return;
	}
	g_autofree char *note = other ? g_strconcat("it crashes there as: ", other, NULL) : NULL;

	store_set_on_base(run->store, crash->title, verdict.has_crash ? ANSWER_YES : ANSWER_NO,
			  note);
	run_say(run, "%s: %s", verdict.has_crash ? "on the base too" : "not on the base",
		crash->title);
}

/* At once, so that the user need not wait for a crash to hear that the base is of no use. */
static void prepare(const struct base_trials *trials, const GArray *changes)
{
	g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
	g_autoptr(GError) error = NULL;
	bool planned = base_plan(trials->base, changes, notes, &error);
	{
		RUN_LOCKED(trials->run);
		for (size_t i = 0; i < notes->len; i++)
			run_say(trials->run, "%s", (const char *)notes->pdata[i]);
	}
	if ((planned && base_boot(trials->base, &error)) || error->code == FAILURE_CANCELLED)
		return;

	RUN_LOCKED(trials->run);
	run_say(trials->run, "the base cannot be used, so any crash fails the run: %s",
		error->message);
}

void base_trials_run(const struct base_trials *trials, const GArray *changes)
{
	prepare(trials, changes);
	while (!run_is_stopping(trials->run)) {
		stop_at_new_crash(trials);

		struct known_crash *crash = take_next(trials);
		if (crash)
			try_crash(trials, crash);
		else
			g_usleep(RUN_IDLE_US);
	}
}
