#include "repro/minimise.h"

#include "prog/minimise/join.h"
#include "prog/minimise/minimise.h"

/* More programs than this may be there only for the time that they take. */
#define FEW_STEPS 4
#define TRIALS_BEFORE_PAUSES 48

#define MOST_JOINED_STEPS 8
#define MOST_ARGUMENT_TRIALS 60
#define SLACK_MS 300

/* A crash that comes by chance seldom takes four times as long as the longest of three. */
#define TIMED_RUNS 3
#define REPEAT_FACTOR 4

static size_t step_count(const struct trials *trials)
{
	return trials->best->steps->len;
}

static const struct prog *prog_at(const struct trials *trials, size_t index)
{
	return script_step(trials->best, index)->prog;
}

/* The best script without @count steps from @first on, and with @instead, if any, in their place.
 */
static struct script *edited(const struct trials *trials, size_t first, size_t count,
			     const struct prog *instead)
{
	struct script *script = script_new(trials->best->timing);

	for (size_t i = 0; i < step_count(trials); i++) {
		struct step step = *script_step(trials->best, i);

		if (i == first && instead)
			step.prog = (struct prog *)instead;
		else if (i >= first && i - first < count)
			continue;
		script_add(script, &step);
	}
	return script;
}

static unsigned enough_repeat_ms(const struct trials *trials)
{
	return MIN(trials->outcome.ms * REPEAT_FACTOR + SLACK_MS, trials->full_repeat_ms);
}

/*
 * A trial that fails takes its whole wait, and the delay cannot be longer than a whole run. With
 * fewer calls, a count takes more repeats to run out.
 */
static bool try(struct trials *trials, struct script *script)
{
	if (!trials_try(trials, script))
		return false;
	struct timing *timing = &trials->best->timing;
	timing->wait_ms = MIN(timing->wait_ms, trials->outcome.ms * 5 / 4 + SLACK_MS);
	if (timing->repeat_ms)
		timing->repeat_ms = MAX(timing->repeat_ms, enough_repeat_ms(trials));
	return true;
}

static void try_without_setting(struct trials *trials, size_t offset)
{
	if (!G_STRUCT_MEMBER(unsigned, &trials->best->timing, offset))
		return;
	struct script *script = edited(trials, 0, 0, NULL);
	G_STRUCT_MEMBER(unsigned, &script->timing, offset) = 0;
	try(trials, script);
}
#define TRY_WITHOUT(trials, setting) try_without_setting(trials, offsetof(struct timing, setting))

/* A trial that fails also makes all of its repeats. */
static void shorten_repeats(struct trials *trials)
{
	unsigned enough_ms = 0;

	for (int run = 0; run < TIMED_RUNS; run++) {
		if (run && !try(trials, edited(trials, 0, 0, NULL)))
			return;
		enough_ms = MAX(enough_ms, enough_repeat_ms(trials));
		if (enough_ms == trials->full_repeat_ms)
			return;
	}
	trials->best->timing.repeat_ms = enough_ms;
}

static void try_one_worker(struct trials *trials)
{
	if (script_worker_count(trials->best) == 1)
		return;
	struct script *script = edited(trials, 0, 0, NULL);
	for (size_t i = 0; i < script->steps->len; i++)
		g_array_index(script->steps, struct step, i).worker = 0;
	try(trials, script);
}

/*
 * Removes ever smaller runs of steps, oldest first, in at most @most_trials. With @span_ms, pauses
 * keep the steps that remain spread over that time.
 */
static void bisect(struct trials *trials, unsigned most_trials, unsigned span_ms)
{
	const unsigned before = trials->count;

	for (size_t run = step_count(trials); run > 1;) {
		run = (MIN(run, step_count(trials)) + 1) / 2;
		for (size_t first = 0; first < step_count(trials);) {
			if (trials_are_over(trials) || trials->count - before >= most_trials)
				return;
			struct script *script = edited(trials, first, run, NULL);
			if (span_ms && script->steps->len > 1)
				script->timing.pause_ms = span_ms / (script->steps->len - 1);
			if (!try(trials, script))
				first += run;
		}
	}
}

static void minimise_programs(struct trials *trials)
{
	bisect(trials, TRIALS_BEFORE_PAUSES, 0);
	if (step_count(trials) <= FEW_STEPS)
		return;
	bisect(trials, G_MAXUINT, MIN(trials->outcome.ms * 5 / 4 + SLACK_MS, SCRIPT_LONGEST_MS));
	TRY_WITHOUT(trials, pause_ms);
}

/* Returns whether the program changed. */
static bool minimise_step(struct trials *trials, size_t index, int keep, enum minimise_depth depth,
			  unsigned *trials_left)
{
	g_autoptr(Minimiser) minimiser = minimiser_new(prog_at(trials, index), keep, depth);
	bool changed = false;

	for (const struct prog *prog; index < step_count(trials) && *trials_left &&
				      !trials_are_over(trials) &&
				      (prog = minimiser_trial(minimiser, NULL));) {
		unsigned before = trials->count;
		bool holds = try(trials, edited(trials, index, 1, prog));

		*trials_left -= trials->count - before;
		minimiser_tell(minimiser, holds);
		changed |= holds;
	}
	return changed;
}

/* The call at fault, with those that it plainly depends on, is most often the whole answer. */
static void minimise_around_fault(struct trials *trials)
{
	size_t last = step_count(trials) - 1;
	int call = trials->outcome.call;

	if (call >= 0 && trials->outcome.steps_begun == last + 1 &&
	    (size_t)call < prog_length(prog_at(trials, last)))
		minimise_step(trials, last, call, MINIMISE_CALLS, &(unsigned){ G_MAXUINT });
}

/* To remove one call can free another that was needed before, so this goes on until none goes. */
static void minimise_calls(struct trials *trials)
{
	for (bool changed = true; changed;) {
		changed = false;
		for (size_t i = step_count(trials); i-- && !trials_are_over(trials);) {
			if (i < step_count(trials))
				changed |= try(trials, edited(trials, i, 1, NULL)) ||
					   minimise_step(trials, i, -1, MINIMISE_CALLS,
							 &(unsigned){ G_MAXUINT });
		}
	}
}

/* Frees @taken, which may be NULL. */
static bool try_in_place_of(struct trials *trials, size_t first, size_t count, struct prog *taken)
{
	g_autoptr(Prog) prog = taken;

	return prog && try(trials, edited(trials, first, count, prog));
}

static void join_steps(struct trials *trials)
{
	const size_t before = step_count(trials);

	if (before > MOST_JOINED_STEPS || script_worker_count(trials->best) > 1)
		return;
	for (size_t i = before; --i;)
		if (i < step_count(trials))
			try_in_place_of(trials, i - 1, 2,
					prog_join(prog_at(trials, i - 1), prog_at(trials, i)));
}

static bool reuse_results(struct trials *trials)
{
	bool changed = false;

	for (size_t i = step_count(trials); i--;)
		for (size_t j = i < step_count(trials) ? prog_length(prog_at(trials, i)) : 0;
		     j-- && i < step_count(trials);)
			changed |= try_in_place_of(trials, i, 1,
						   prog_reuse_result(prog_at(trials, i), j));
	return changed;
}

static bool minimise_arguments(struct trials *trials)
{
	unsigned trials_left = MOST_ARGUMENT_TRIALS;
	bool changed = false;

	for (size_t i = step_count(trials); i-- && trials_left && !trials_are_over(trials);)
		if (i < step_count(trials))
			changed |= minimise_step(trials, i, -1, MINIMISE_ARGUMENTS, &trials_left);
	return changed;
}

void minimise_script(struct trials *trials)
{
	trials->full_repeat_ms = trials->best->timing.repeat_ms;
	shorten_repeats(trials);
	/* For a crash outside any call, later programs would stand in for the wait. */
	if (trials->outcome.call >= 0 && trials->outcome.report->in_call)
		TRY_WITHOUT(trials, wait_ms);
	try_one_worker(trials);
	minimise_programs(trials);
	TRY_WITHOUT(trials, wait_ms);
	TRY_WITHOUT(trials, patience_ms);
	minimise_around_fault(trials);
	minimise_calls(trials);
	join_steps(trials);
	if (reuse_results(trials))
		minimise_calls(trials);
	if (minimise_arguments(trials))
		minimise_calls(trials);
	trials->best->timing.repeat_ms = trials->full_repeat_ms;
}

void minimise_unroll(struct trials *trials)
{
	const size_t count = step_count(trials), begun = trials->outcome.steps_begun;

	if (!trials->best->timing.repeat_ms || begun <= count || begun > 2 * count)
		return;
	struct script *script = script_new(trials->best->timing);
	script->timing.repeat_ms = 0;
	for (size_t i = 0; i < begun; i++)
		script_add(script, script_step(trials->best, i % count));
	if (try(trials, script))
		minimise_script(trials);
}
