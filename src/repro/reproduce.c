#include "repro/reproduce.h"

#include "base/folder.h"
#include "base/text/plural.h"
#include "base/text/printable.h"
#include "crash/folder/folder.h"
#include "crash/parse/scan.h"
#include "prog/core/tree.h"
#include "prog/csource/source.h"
#include "prog/disks/soundness.h"
#include "repro/causes.h"
#include "repro/compile.h"
#include "repro/guesses.h"
#include "repro/guests.h"
#include "repro/minimise.h"
#include "vm/checks/findings.h"

#include <string.h>

#define STEADY_RUNS 3
#define FLAKY_RUNS 5
#define FEW_STEPS 4   /* each is repeated for every hold that is tried */
#define MANY_STEPS 64 /* programs that ran so often are quick enough to try every hold */
#define LONGEST_MINIMISING_US (15 * G_TIME_SPAN_MINUTE)

/* A reproducer that passes must mean something, also on a slower or a luckier day. */
#define FINAL_REPEAT_MS 15000
#define FINAL_WAIT_FACTOR 2

struct attempt {
	const char *folder;
	struct journal *journal;
	struct repro_guests *guests;
	struct trials trials;
	GString *log;
	unsigned hits, runs; /* of the best script, once it is final */
};

static struct machine *machine_of(const struct attempt *attempt)
{
	return repro_guests_machine(attempt->guests);
}

/* For the journal: the @kind of a trial, and the guest that it has. */
static GString *describe_trial(const struct attempt *attempt, const char *kind)
{
	const struct machine *machine = machine_of(attempt);
	g_autofree char *arguments = guest_options_chosen_arguments(machine_spec(machine)->options);
	GString *text = g_string_new(NULL);

	g_string_printf(text, "%s %s %s\n", kind, machine_facts(machine)->digest, arguments);
	return text;
}

static bool run_script(const struct attempt *attempt, const struct script *script, bool impatient,
		       struct outcome *outcome, GError **err)
{
	g_autoptr(GString) what = describe_trial(attempt, impatient ? "try" : "verify");
	const struct guest_plan plan = { .impatient = impatient, .title = attempt->trials.title };

	script_print(script, what);
	if (journal_recall(attempt->journal, what->str, outcome))
		return true;
	if (!replay_script(machine_of(attempt), script, plan, outcome, err))
		return false;
	journal_add(attempt->journal, what->str, outcome);
	return true;
}

static bool run_trial(void *attempt, const struct script *script, struct outcome *outcome,
		      GError **err)
{
	return run_script(attempt, script, true, outcome, err);
}

static unsigned runs_for(const struct script *script)
{
	return script->timing.repeat_ms ? FLAKY_RUNS : STEADY_RUNS;
}

static void count_hits(struct attempt *attempt)
{
	struct trials *trials = &attempt->trials;

	attempt->hits = 0;
	attempt->runs = runs_for(trials->best);
	for (unsigned i = 0; i < attempt->runs && !trials->failure; i++) {
		g_auto(Outcome) outcome = { 0 };

		if (run_script(attempt, trials->best, false, &outcome, &trials->failure))
			attempt->hits += trials_judge(trials, &outcome);
		trials->outcome.blocked |= outcome.blocked;
	}
}

static void verify_script(struct attempt *attempt)
{
	struct timing *timing = &attempt->trials.best->timing;

	timing->wait_ms = MIN(timing->wait_ms * FINAL_WAIT_FACTOR, SCRIPT_LONGEST_MS);
	if (timing->repeat_ms)
		timing->repeat_ms = MAX(timing->repeat_ms, FINAL_REPEAT_MS);
	count_hits(attempt);
}

/* A hold leaves nothing to chance. */
static bool is_concurrent(const struct script *script)
{
	for (size_t i = 0; i < script->steps->len; i++) {
		const struct step *step = script_step(script, i);

		for (size_t j = 0; j < step->prog->length; j++)
			if (step->worker ||
			    (step->prog->calls[j]->async && !step->prog->calls[j]->hold))
				return true;
	}
	return false;
}

/* Returns whether the best script now has a hold, which wins its race every time. */
static bool try_holds(struct attempt *attempt)
{
	struct trials *trials = &attempt->trials;
	struct script *held =
		machine_facts(machine_of(attempt))->emulated_checks & WIRE_CHECK_RACES &&
				is_concurrent(trials->best) && trials->best->steps->len <= FEW_STEPS
			? causes_try_holds(trials->best)
			: NULL;

	return held && trials_try(trials, held);
}

static void refine(struct attempt *attempt, bool is_flaky)
{
	struct trials *trials = &attempt->trials;

	trials->deadline = g_get_monotonic_time() + LONGEST_MINIMISING_US;
	/* With a hold, no trial needs repeats. It may fit only once the calls between have gone. */
	if (trials->best->timing.repeat_ms && trials->outcome.steps_begun >= MANY_STEPS &&
	    try_holds(attempt))
		is_flaky = false;
	minimise_script(trials);
	if (try_holds(attempt)) {
		is_flaky = false;
		minimise_script(trials);
	}
	/* A race that the executor wins each time may still be lost in C, or on another machine. */
	if (is_concurrent(trials->best) && !trials->best->timing.repeat_ms) {
		trials->best->timing.repeat_ms = GUESS_REPEAT_MS;
		minimise_script(trials);
	}
	if (!is_flaky && !is_concurrent(trials->best))
		minimise_unroll(trials);
	size_t calls = script_call_count(trials->best), steps = trials->best->steps->len;
	g_string_append_printf(attempt->log, "    cut down to %zu call%s in %zu program%s%s", calls,
			       plural(calls), steps, plural(steps),
			       trials->out_of_time ? ", when the time for that ran out" : "");
	trials->deadline = 0;
	trials->out_of_time = false;
	/* The repeats may only have made up for one unlucky trial. */
	if (!is_flaky && !is_concurrent(trials->best) &&
	    trials->outcome.steps_begun <= trials->best->steps->len)
		trials->best->timing.repeat_ms = 0;
	verify_script(attempt);
	g_string_append_printf(attempt->log, "; that crashed %u of %u times\n", attempt->hits,
			       attempt->runs);
}

static bool has_learnt_owner(const struct trials *trials)
{
	return trials->kind && trials->best && !trials->outcome.report->lacks_owner;
}

static void search(struct attempt *attempt, const struct script *recent, size_t guess_limit)
{
	struct trials *trials = &attempt->trials;

	for (size_t guess = 0;
	     !attempt->hits && guesses_try(trials, recent, &guess, guess_limit, attempt->log);) {
		if (has_learnt_owner(trials))
			return;
		trials->kind = NULL;
		refine(attempt, false);
		if (attempt->hits == attempt->runs || trials->best->timing.repeat_ms ||
		    trials->failure)
			continue;
		/* It crashed by luck, and so some of what seemed needed was only bad luck. */
		trials->best->timing.repeat_ms = GUESS_REPEAT_MS;
		g_string_append(attempt->log, "  the same, again and again\n");
		refine(attempt, true);
	}
}

/* Moves to guests with fewer modules, if the reproducer does as well there. */
static bool try_narrower(struct attempt *attempt, enum modules_kept share)
{
	struct repro_guests *wider = attempt->guests;
	struct trials *trials = &attempt->trials;
	const unsigned hits = attempt->hits;
	struct repro_guests *narrower =
		trials->failure ? NULL
				: repro_guests_narrow(wider, trials->best, share, &trials->failure);

	if (!narrower)
		return false;
	attempt->guests = narrower;
	count_hits(attempt);
	bool holds = attempt->hits >= hits;
	g_string_append_printf(attempt->log, "    with %u modules, it crashed %u of %u times\n",
			       machine_spec(machine_of(attempt))->modules->len, attempt->hits,
			       attempt->runs);
	repro_guests_free(holds ? wider : narrower);
	if (!holds) {
		attempt->guests = wider;
		attempt->hits = hits;
	}
	return holds;
}

/* A device that a program found by its path needs a module that no call names. */
static void drop_modules(struct attempt *attempt)
{
	if (try_narrower(attempt, KEEP_NONE) || attempt->trials.best->timing.repeat_ms)
		return;
	while (try_narrower(attempt, KEEP_FIRST_HALF) || try_narrower(attempt, KEEP_SECOND_HALF))
		continue;
}

static char *describe_requirements(const struct machine *machine, const char *disks)
{
	const struct machine_spec *spec = machine_spec(machine);
	g_autofree char *arguments = guest_options_chosen_arguments(spec->options);
	GString *needs = g_string_new(NULL);

	for (size_t i = 0; i < spec->modules->len; i++)
		g_string_append_printf(needs, "module %s\n",
				       ((const struct module *)spec->modules->pdata[i])->name);
	if (*arguments)
		g_string_append_printf(needs, "kernel arguments %s\n", g_strchomp(arguments));
	if (spec->options->cpus > 1)
		g_string_append_printf(needs, "%u processors\n", spec->options->cpus);
	g_string_append(needs, disks);
	return g_string_free(needs, !needs->len);
}

/* The text of repro.c, and how it did. */
struct c_source {
	GString *text;
	GError *build_error;
	unsigned hits, runs;
};
typedef struct c_source CSource;

static void c_source_free(struct c_source *source)
{
	g_string_free(source->text, true);
	g_clear_error(&source->build_error);
	g_free(source);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CSource, c_source_free)

static unsigned checks_of(const struct attempt *attempt)
{
	return causes_find_checks(attempt->trials.title, attempt->trials.best) &
	       machine_facts(machine_of(attempt))->emulated_checks;
}

/* It runs as it would without trapline, so what a check has found may show under any title. */
static void verify_source(struct attempt *attempt, struct c_source *source)
{
	struct trials *trials = &attempt->trials;
	g_autoptr(GBytes) file = compile_reproducer(source->text->str, &source->build_error);
	g_autoptr(GString) what = g_string_append(describe_trial(attempt, "C"), source->text->str);
	const struct guest_plan plan = { .is_unchecked = true,
					 .title = trials->title,
					 .file = file,
					 .file_ms = replay_limit_ms(trials->best) };
	const unsigned checks = checks_of(attempt);

	if (file && !(checks & (WIRE_CHECK_ALLOCATIONS | WIRE_CHECK_LEAKS)))
		source->runs = checks ? STEADY_RUNS : runs_for(trials->best);
	for (unsigned i = 0; i < source->runs && !trials->failure; i++) {
		g_auto(Outcome) outcome = { 0 };

		if (!journal_recall(attempt->journal, what->str, &outcome) &&
		    replay_file(machine_of(attempt), plan, &outcome, &trials->failure))
			journal_add(attempt->journal, what->str, &outcome);
		source->hits += !trials->failure &&
				(trials_judge(trials, &outcome) || (checks && outcome.report));
	}
}

static struct c_source *make_source(struct attempt *attempt, const char *needs, const char *causes)
{
	const struct trials *trials = &attempt->trials;
	const struct machine_spec *spec = machine_spec(machine_of(attempt));
	struct c_source *source = g_new0(struct c_source, 1);

	source->text = g_string_new(NULL);
	source_write(
		trials->best,
		&(struct source_spec){ .title = trials->title,
				       .kernel = spec->kernel->release,
				       .needs = needs,
				       .remarks = causes,
				       .blocks = trials->outcome.blocked,
				       .sweeps_faults = checks_of(attempt) & WIRE_CHECK_ALLOCATIONS,
				       .sandbox = spec->options->sandbox },
		source->text);
	verify_source(attempt, source);
	return source;
}

/* The C cannot hold a processor. */
static struct c_source *make_racing_source(struct attempt *attempt, const char *needs,
					   const char *causes)
{
	struct timing *timing = &attempt->trials.best->timing;
	const unsigned repeat_ms = timing->repeat_ms;

	timing->repeat_ms = MAX(repeat_ms, REPLAY_RACE_MS);
	struct c_source *source = make_source(attempt, needs, causes);
	timing->repeat_ms = repeat_ms;
	return source;
}

/* If C misses what the executor hit each time, it is a race, and repeats may win it. */
static struct c_source *make_best_source(struct attempt *attempt, const char *needs,
					 const char *causes)
{
	struct timing *timing = &attempt->trials.best->timing;
	g_autoptr(CSource) once = make_source(attempt, needs, causes);

	if (once->hits == once->runs || timing->repeat_ms || checks_of(attempt) ||
	    attempt->trials.failure)
		return g_steal_pointer(&once);

	timing->repeat_ms = FINAL_REPEAT_MS;
	g_autoptr(CSource) repeated = make_source(attempt, needs, causes);
	g_string_append_printf(attempt->log,
			       "    in C it crashed %u of %u times, and with repeats %u of %u\n",
			       once->hits, once->runs, repeated->hits, repeated->runs);
	if (repeated->hits * once->runs <= once->hits * repeated->runs) {
		timing->repeat_ms = 0;
		return g_steal_pointer(&once);
	}
	count_hits(attempt);
	return g_steal_pointer(&repeated);
}

static char *describe_disks(const struct script *script)
{
	GString *lines = g_string_new(NULL);

	for (size_t i = 0; i < script->steps->len; i++)
		soundness_describe(script_step(script, i)->prog, lines);
	return g_string_free(lines, false);
}

static bool write_reproducers(struct attempt *attempt, GString *verdict, GError **err)
{
	const struct trials *trials = &attempt->trials;
	g_autoptr(GString) text = g_string_new(NULL);
	g_autofree char *disks = describe_disks(trials->best);
	g_autofree char *causes = causes_describe(
		checks_of(attempt) | (findings_check_of(trials->title) & WIRE_CHECK_LEAKS),
		trials->outcome.report->text);
	g_autofree char *needs = describe_requirements(machine_of(attempt), disks);
	g_autoptr(CSource) source =
		(checks_of(attempt) & WIRE_CHECK_RACES ? make_racing_source
						       : make_best_source)(attempt, needs, causes);

	g_string_append_printf(verdict, "repro.prog crashed %u of %u times\n", attempt->hits,
			       attempt->runs);
	if (source->build_error)
		g_string_append_printf(verdict, "repro.c was not run, since it did not build: %s\n",
				       source->build_error->message);
	else if (!source->runs)
		g_string_append(verdict, "repro.c was not run, since this kernel cannot show it\n");
	else
		g_string_append_printf(verdict, "repro.c crashed %u of %u times\n", source->hits,
				       source->runs);
	g_string_append(verdict, disks);
	g_string_append(verdict, causes);
	g_string_append_printf(text, "# %s\n", trials->title);
	script_print(trials->best, text);
	return trials->failure ||
	       (repro_guests_record(attempt->guests, err) &&
		folder_write(attempt->folder, CRASH_FILE_REPRO_C, source->text->str,
			     source->text->len, err) &&
		folder_write(attempt->folder, CRASH_FILE_REPRO_PROG, text->str, text->len, err));
}

static bool write_log(const struct attempt *attempt, GString *out, GError **err)
{
	const GPtrArray *others = attempt->trials.others;

	g_string_append_printf(out, CRASH_LOG_TRIALS "%u clean guests and %.0f s:\n%s",
			       attempt->trials.count, journal_seconds(attempt->journal),
			       attempt->log->str);
	if (others)
		g_string_append(out, "\nOther crashes on the way:\n");
	for (size_t i = 0; others && i < others->len; i++)
		g_string_append_printf(out, "  %s\n", (const char *)others->pdata[i]);

	g_autofree char *text = printable_new(out->str, out->len);
	return folder_write(attempt->folder, CRASH_FILE_REPRO_LOG, text, strlen(text), err);
}

static bool finish(struct attempt *attempt, bool only_if_quick, GError **err)
{
	g_autoptr(GString) verdict = g_string_new(attempt->hits ? "" : "not reproduced\n");

	if (attempt->hits) {
		drop_modules(attempt);
		if (!write_reproducers(attempt, verdict, err))
			return false;
	}
	if (attempt->trials.failure) {
		g_propagate_error(err, g_steal_pointer(&attempt->trials.failure));
		return false;
	}
	return (!attempt->hits && only_if_quick) || write_log(attempt, verdict, err);
}

bool reproduce(struct machine *base, const struct catalog *catalog, const char *folder,
	       bool only_if_quick, struct journal *journal, struct reproduction *found,
	       GError **err)
{
	g_autofree char *path = g_build_filename(folder, CRASH_FILE_RECENT, NULL);
	g_autofree char *title = crash_folder_read_title(folder, err);
	g_autofree char *text = crash_folder_read_report(folder);
	g_autoptr(Report) report = report_find(text);
	bool ran_any = crash_folder_file_size(folder, CRASH_FILE_RECENT) != 0;
	g_autoptr(Script) recent = title && ran_any ? script_read(catalog, path, err) : NULL;
	g_autoptr(GString) log = g_string_new(NULL);
	struct attempt attempt = { folder, journal, .log = log,
				   .trials = { run_trial, &attempt, .title = title } };

	if (!title || (ran_any && !recent))
		return false;
	/* A long history may need hundreds of modules, and a quick try only those of its end. */
	g_autoptr(Script) running = recent && only_if_quick ? guesses_first_script(recent) : NULL;
	if (recent && !(attempt.guests = repro_guests_new(base, folder, text, running, err)))
		return false;
	if (report && !report->lacks_owner)
		attempt.trials.title_today = report->title;
	else if (report && machine_spec(base)->options->checks == CHECKS_DEFAULT)
		attempt.trials.kind = report->kind;
	if (recent)
		search(&attempt, recent, only_if_quick ? 1 : SIZE_MAX);
	else
		g_string_append(log, "  nothing, since it came before the guest's first program\n");

	bool done = true;
	if (has_learnt_owner(&attempt.trials))
		found->owned = g_steal_pointer(&attempt.trials.outcome.report);
	else if ((done = finish(&attempt, only_if_quick, err)) && attempt.hits)
		found->script = g_steal_pointer(&attempt.trials.best);
	trials_clear(&attempt.trials);
	repro_guests_free(attempt.guests);
	return done;
}

void reproduction_clear(struct reproduction *found)
{
	script_free(found->script);
	report_free(found->owned);
}
