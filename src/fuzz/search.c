#include "fuzz/search.h"

#include "fuzz/probe.h"
#include "fuzz/triage.h"
#include "prog/generate.h"
#include "prog/text.h"

/* Triage gets at most as much guest time as the search, and can save up this many jobs' worth. */
#define TRIAGE_SAVINGS 64

#define FRESH_ONE_IN 4
#define PATIENT_ONE_IN 64
#define PATIENCE_US 2000
#define REWEIGH_EVERY 512

enum purpose {
	PURPOSE_PROBE,
	PURPOSE_SEED,
	PURPOSE_TRIAGE,
	PURPOSE_SEARCH,
};

struct call_cost {
	double ticks;
	uint64_t count;
};

struct search {
	struct search_spec spec;
	struct rng rng;
	bool guided;
	enum call_use *uses;
	struct probe *probe;
	struct chooser *chooser; /* NULL until the probe is done */
	struct corpus *corpus;
	struct triage *triage;
	size_t set_aside;
	GQueue given; /* jobs that go first */

	uint64_t finished;
	double usual_ticks, triage_credit;
	struct call_cost *costs; /* by call index */
};

struct search *search_new(const struct search_spec *spec, uint8_t *filter, struct block_namer namer,
			  GError **err)
{
	enum call_use *uses = selection_make(spec->catalog, spec->calls, NULL, err);

	if (!uses)
		return NULL;
	struct search *search = g_new0(struct search, 1);
	search->spec = *spec;
	search->rng.state = spec->seed;
	search->guided = filter;
	search->uses = uses;
	search->probe = probe_new(spec->catalog, uses);
	search->costs = g_new0(struct call_cost, catalog_syscall_count(spec->catalog));
	if (search->guided) {
		search->corpus = corpus_new(spec->store, filter, namer);
		search->triage = triage_new(search->corpus, filter);
	}
	return search;
}

void search_free(struct search *search)
{
	if (!search)
		return;
	g_queue_clear_full(&search->given, (GDestroyNotify)job_free);
	triage_free(search->triage);
	corpus_free(search->corpus);
	chooser_free(search->chooser);
	probe_free(search->probe);
	g_free(search->uses);
	g_free(search->costs);
	g_free(search);
}

static struct job *job_for(const struct search *search, struct prog *prog, enum purpose purpose)
{
	struct job *job = job_new(prog, search->guided ? WIRE_TRACE_NEW : WIRE_TRACE_NONE);

	job->purpose = purpose;
	return job;
}

static bool can_run(const struct search *search, const struct prog *prog)
{
	for (size_t i = 0; i < prog_length(prog); i++) {
		const struct syscall *syscall = prog_syscall(prog, i);

		/* A call that is never generated came from one of the user's seeds. */
		if (search->uses[syscall->index] == CALL_UNUSED && !syscall->no_generate)
			return false;
	}
	return true;
}

static void take_stored(const struct store_program *stored, void *data)
{
	struct search *search = data;
	g_autoptr(Prog) prog = prog_parse(search->spec.catalog, stored->text, NULL);

	if (!prog || !can_run(search, prog))
		search->set_aside++;
	else if (stored->measured)
		corpus_adopt(search->corpus, g_steal_pointer(&prog), stored->found);
	else
		triage_add_stored(search->triage, g_steal_pointer(&prog), stored->text);
}

static G_GNUC_PRINTF(2, 3) void say(const struct search *search, const char *format, ...)
{
	va_list values;

	va_start(values, format);
	g_autofree char *message = g_strdup_vprintf(format, values);
	va_end(values);
	search->spec.say(message, search->spec.say_data);
}

static void say_selection(const struct search *search, const enum call_use *wanted)
{
	const size_t most_named = 4;
	g_autoptr(GString) names = g_string_new(NULL);
	size_t used = 0, left_out = 0;

	for (size_t i = 0; i < catalog_syscall_count(search->spec.catalog); i++) {
		used += search->uses[i] != CALL_UNUSED;
		if (wanted[i] == CALL_CHOSEN && search->uses[i] == CALL_UNUSED &&
		    left_out++ < most_named)
			g_string_append_printf(names, "%s%s", names->len ? ", " : "",
					       catalog_syscall(search->spec.catalog, i)->name);
	}
	if (left_out)
		say(search, "using %zu calls; left out %zu that this kernel lacks (%s%s)", used,
		    left_out, names->str, left_out > most_named ? ", ..." : "");
	else
		say(search, "using %zu calls", used);
}

static bool begin(struct search *search, const bool *missing, GError **err)
{
	const struct search_spec *spec = &search->spec;
	g_autofree enum call_use *wanted = search->uses;

	if (!(search->uses = selection_make(spec->catalog, spec->calls, missing, err)))
		return false;
	search->chooser = chooser_new(spec->catalog, search->uses);
	say_selection(search, wanted);
	for (size_t i = 0; i < spec->seeds->len; i++) {
		struct job *job = job_for(search, prog_clone(spec->seeds->pdata[i]), PURPOSE_SEED);

		job->patience_us = PATIENCE_US;
		g_queue_push_tail(&search->given, job);
	}
	if (!search->guided)
		return true;
	store_each_program(spec->store, take_stored, search);
	if (search->set_aside)
		say(search,
		    "set aside %zu stored programs whose calls are not in use; they stay stored",
		    search->set_aside);
	if (triage_has_stored(search->triage))
		say(search, "measuring the stored programs on this kernel");
	return true;
}

static struct job *invent(struct search *search)
{
	struct rng *rng = &search->rng;
	const struct prog *parent = search->guided && !rng_one_in(rng, FRESH_ONE_IN)
					    ? corpus_pick(search->corpus, rng, search->usual_ticks)
					    : NULL;
	struct prog *prog;

	if (parent) {
		const struct prog *donor = corpus_pick(search->corpus, rng, search->usual_ticks);

		prog = prog_mutate(parent, donor, search->chooser, rng, SEARCH_PROGRAM_LENGTH);
	} else {
		prog = prog_generate(search->chooser, rng, SEARCH_PROGRAM_LENGTH);
	}
	struct job *job = job_for(search, prog, PURPOSE_SEARCH);
	if (rng_one_in(rng, PATIENT_ONE_IN))
		job->patience_us = PATIENCE_US;
	return job;
}

struct job *search_next(struct search *search)
{
	struct job *job = g_queue_pop_head(&search->given);

	if (job)
		return job;
	if (!search->chooser)
		return probe_next(search->probe);
	/* Until the stored programs are measured, all that the search found would look new. */
	if (search->guided && (search->triage_credit > 0 || triage_has_stored(search->triage)) &&
	    (job = triage_next(search->triage))) {
		job->purpose = PURPOSE_TRIAGE;
		/* Paid in advance, or the ring would fill with triage before any came back. */
		search->triage_credit -= search->usual_ticks;
		return job;
	}
	return invent(search);
}

bool search_counts(const struct job *job)
{
	return job->purpose != PURPOSE_PROBE;
}

/* A call that takes as long as many others is made that much more seldom. */
static void reweigh(struct search *search)
{
	size_t count = catalog_syscall_count(search->spec.catalog);
	g_autofree double *weights = g_new(double, count);
	double fair = 2 * search->usual_ticks / SEARCH_PROGRAM_LENGTH;

	for (size_t i = 0; i < count; i++)
		weights[i] = fair / MAX(fair, MIN(search->costs[i].ticks, 50 * fair));
	chooser_set_weights(search->chooser, weights);
}

static void average(double *mean, double sample, uint64_t count, uint64_t window)
{
	*mean += (sample - *mean) / MIN(count, window);
}

static void learn_costs(struct search *search, const struct job *job)
{
	double ticks = job->ticks - job->idle_ticks + 1;
	double savings = TRIAGE_SAVINGS * search->usual_ticks;

	search->triage_credit +=
		job->purpose == PURPOSE_TRIAGE ? search->usual_ticks - ticks : ticks;
	search->triage_credit = CLAMP(search->triage_credit, -savings, savings);
	average(&search->usual_ticks, ticks, ++search->finished, 256);
	for (size_t i = 0; i < prog_length(job->prog); i++) {
		const struct syscall *syscall = prog_syscall(job->prog, i);
		struct call_cost *cost = &search->costs[syscall->index];
		/* A new worker costs about what a few programs do. */
		double extra = syscall->leaves & WIRE_LEAVES_PROCESS ? 3 * search->usual_ticks : 0;

		/* A call's first runs pay for the emulator's translation, and say nothing. */
		if (job->results[i].returned && ++cost->count > 4)
			average(&cost->ticks, job->results[i].ticks + extra, cost->count - 4, 64);
	}
	if (search->finished % REWEIGH_EVERY == 0)
		reweigh(search);
}

bool search_take_back(struct search *search, struct job *job, enum job_fate fate, GError **err)
{
	if (fate == JOB_UNTOUCHED) {
		g_queue_push_tail(&search->given, job);
		return true;
	}
	g_autoptr(Job) owned = job;

	if (job->purpose == PURPOSE_PROBE) {
		probe_finish(search->probe, job);
		return !probe_missing(search->probe) ||
		       begin(search, probe_missing(search->probe), err);
	}
	if (fate == JOB_LOST) {
		if (job->purpose == PURPOSE_TRIAGE)
			triage_abandon(search->triage, job);
		return true;
	}
	learn_costs(search, job);
	if (job->purpose == PURPOSE_TRIAGE)
		triage_finish(search->triage, job);
	else if (search->guided)
		triage_offer(search->triage, job);
	return true;
}
