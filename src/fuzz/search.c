#include "fuzz/search.h"

#include "fuzz/costs.h"
#include "fuzz/probe.h"
#include "fuzz/triage.h"
#include "fuzz/yields.h"
#include "prog/generate.h"
#include "prog/seeds.h"

/*
 * The most of guest time that triage gets, while fresh programs find everything and while mutants
 * do: a corpus pays only through those. It can save up so many jobs' worth.
 */
#define TRIAGE_SHARE_FRESH 0.05
#define TRIAGE_SHARE_MUTANT 0.35
#define TRIAGE_SAVINGS 64

#define REWEIGH_EVERY 32 /* jobs */
#define PATIENT_ONE_IN 64
#define PATIENCE_US 2000
#define MOST_PROPOSALS 16
#define PATROL_EVERY 512 /* jobs */

/* Mutants of one parent run in a row, while the emulator's caches hold their code. */
#define SIBLINGS 8

/*
 * Once programs lead toward the aim: fresh ones get at most this share, their calls are picked so
 * many times as often, and each mutant has room for so many calls more than its parent.
 */
#define LED_FRESH_SHARE 0.25
#define LEADING_FAVOUR 4
#define ROOM_TO_GROW 3

/* Under a watch, a call that has only failed may be waiting for a state, and keeps this favour. */
#define WAITING_FAVOUR 3

enum purpose {
	PURPOSE_PROBE,
	PURPOSE_PATROL,
	PURPOSE_SEED,
	PURPOSE_TRIAGE,
	PURPOSE_FRESH,
	PURPOSE_MUTANT,
};

struct search {
	struct search_spec spec;
	struct rng rng;
	bool guided, steered, watched;
	enum call_use *uses;
	struct probe *probe;
	struct chooser *chooser; /* NULL until the probe is done */
	struct corpus *corpus;
	struct triage *triage;
	GPtrArray *sentinels;                /* of struct syscall */
	const struct syscall *lost_sentinel; /* the last, unless it has since returned */
	size_t set_aside;
	GQueue given; /* jobs that go first */

	struct costs *costs;
	struct yields *yields;
	uint64_t learnt;
	double triage_credit;      /* in ticks */
	const struct prog *parent; /* of the next programs; NULL for fresh ones */
	unsigned siblings_left;
};

struct search *search_new(const struct search_spec *spec, uint8_t *filter, struct block_namer namer,
			  struct aim *aim, GError **err)
{
	enum call_use *uses = selection_make(spec->catalog, spec->calls, NULL, err);

	if (!uses)
		return NULL;
	struct search *search = g_new0(struct search, 1);
	search->spec = *spec;
	search->rng.state = spec->seed;
	search->guided = filter;
	search->steered = aim_steers(aim);
	search->watched = aim_states(aim);
	search->uses = uses;
	search->sentinels = g_ptr_array_new();
	search->probe = probe_new(spec->catalog, uses);
	search->costs = costs_new(spec->catalog);
	if (search->guided) {
		search->yields = yields_new(spec->catalog);
		search->corpus = corpus_new(spec->store, filter, namer, aim);
		search->triage = triage_new(search->corpus, filter, search->costs);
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
	g_ptr_array_unref(search->sentinels);
	g_free(search->uses);
	costs_free(search->costs);
	yields_free(search->yields);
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
	else if (stored->measured && !search->steered) /* only a run shows how near it comes */
		corpus_adopt(search->corpus, g_steal_pointer(&prog), stored->found);
	else
		triage_add_stored(search->triage, g_steal_pointer(&prog), stored);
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
		voice_say(search->spec.voice,
			  "using %zu calls; left out %zu that this kernel lacks (%s%s)", used,
			  left_out, names->str, left_out > most_named ? ", ..." : "");
	else
		voice_say(search->spec.voice, "using %zu calls", used);
}

static void give_seeds(struct search *search, const GPtrArray *seeds)
{
	for (size_t i = 0; i < seeds->len; i++) {
		struct job *job = job_for(search, prog_clone(seeds->pdata[i]), PURPOSE_SEED);

		job->patience_us = PATIENCE_US;
		g_queue_push_tail(&search->given, job);
	}
}

static bool begin(struct search *search, const bool *missing, GError **err)
{
	const struct search_spec *spec = &search->spec;
	g_autofree enum call_use *wanted = search->uses;

	if (!(search->uses = selection_make(spec->catalog, spec->calls, missing, err)))
		return false;
	search->chooser = chooser_new(spec->catalog, search->uses);
	say_selection(search, wanted);
	for (size_t i = 0; i < catalog_syscall_count(spec->catalog); i++)
		if (search->uses[i] != CALL_UNUSED && catalog_syscall(spec->catalog, i)->sentinel)
			g_ptr_array_add(search->sentinels,
					(void *)catalog_syscall(spec->catalog, i));
	give_seeds(search, spec->seeds);
	if (spec->uses_workloads) {
		g_autoptr(GPtrArray) workloads = seeds_workloads(spec->catalog, search->uses, NULL);

		give_seeds(search, workloads);
	}
	if (!search->guided)
		return true;
	store_each_program(spec->store, take_stored, search);
	if (search->set_aside)
		voice_say(search->spec.voice,
			  "set aside %zu stored programs whose calls are not in use; they stay "
			  "stored",
			  search->set_aside);
	if (triage_has_stored(search->triage))
		voice_say(search->spec.voice, "measuring the stored programs on this kernel");
	return true;
}

static double fresh_share(const struct search *search)
{
	if (!search->guided)
		return 1;
	return MIN(yields_fresh_share(search->yields),
		   corpus_has_leads(search->corpus) ? LED_FRESH_SHARE : 1);
}

static struct prog *propose(struct search *search)
{
	struct rng *rng = &search->rng;
	double usual = costs_usual(search->costs);

	if (search->guided && !search->siblings_left--) {
		search->parent = rng_below(rng, 1000) < 1000 * fresh_share(search)
					 ? NULL
					 : corpus_pick(search->corpus, rng, usual);
		search->siblings_left = SIBLINGS - 1;
	}
	if (!search->parent)
		return prog_generate(search->chooser, rng, SEARCH_PROGRAM_LENGTH);
	const struct prog *donor = corpus_pick_donor(search->corpus, rng, usual);
	size_t grown = search->steered ? prog_length(search->parent) + ROOM_TO_GROW : 0;

	return prog_mutate(search->parent, donor, search->chooser, rng,
			   MAX(grown, SEARCH_PROGRAM_LENGTH));
}

/* The host has time to spare, so a program that would take N times the usual runs one time in N. */
static struct job *invent(struct search *search, const struct hazards *hazards, double seconds)
{
	struct prog *prog = propose(search);

	for (int i = 0; i < MOST_PROPOSALS &&
			rng_below(&search->rng, 1000) * costs_predict(search->costs, prog) > 1000;
	     i++) {
		prog_free(prog);
		prog = propose(search);
	}
	hazards_defuse(hazards, prog, seconds);
	struct job *job = job_for(search, prog, search->parent ? PURPOSE_MUTANT : PURPOSE_FRESH);
	if (rng_one_in(&search->rng, PATIENT_ONE_IN))
		job->patience_us = PATIENCE_US;
	return job;
}

/* A guest's first round gives the answers that its later ones must match. */
static struct job *next_patrol(struct search *search, struct patrol *patrol)
{
	if (!search->chooser)
		return NULL;
	if (patrol->jobs_until_round) {
		patrol->jobs_until_round--;
		return NULL;
	}
	if (patrol->next_sentinel >= search->sentinels->len) {
		*patrol = (struct patrol){ .jobs_until_round = PATROL_EVERY };
		return NULL;
	}
	const struct syscall *sentinel = search->sentinels->pdata[patrol->next_sentinel++];
	struct job *job = job_new(prog_generate_call(search->chooser, &search->rng, sentinel),
				  WIRE_TRACE_NONE);
	job->purpose = PURPOSE_PATROL;
	return job;
}

struct job *search_next(struct search *search, struct patrol *patrol, const struct hazards *hazards,
			double seconds)
{
	struct job *job = next_patrol(search, patrol) ?: g_queue_pop_head(&search->given);

	if (job)
		return job;
	if (!search->chooser)
		return probe_next(search->probe);
	/* Until the stored programs are measured, all that the search found would look new. */
	if (search->guided && (search->triage_credit > 0 || triage_has_stored(search->triage)) &&
	    (job = triage_next(search->triage))) {
		job->purpose = PURPOSE_TRIAGE;
		/* Paid in advance, or the ring would fill with triage before any came back. */
		search->triage_credit -= costs_usual(search->costs);
		return job;
	}
	return invent(search, hazards, seconds);
}

bool search_counts(const struct job *job)
{
	return job->purpose != PURPOSE_PROBE && job->purpose != PURPOSE_PATROL;
}

static void learn_costs(struct search *search, const struct job *job)
{
	double usual = costs_usual(search->costs), ticks = costs_of_job(job);
	double savings = TRIAGE_SAVINGS * (usual + ticks);
	double fresh = fresh_share(search);
	double share = fresh * TRIAGE_SHARE_FRESH + (1 - fresh) * TRIAGE_SHARE_MUTANT;

	search->triage_credit +=
		job->purpose == PURPOSE_TRIAGE ? usual - ticks : ticks * share / (1 - share);
	search->triage_credit = CLAMP(search->triage_credit, -savings, savings);
	/* Measuring stored programs runs up no debt. */
	if (search->guided && triage_has_stored(search->triage))
		search->triage_credit = 0;
	costs_learn(search->costs, job);
}

static void favour_calls(struct search *search)
{
	const struct catalog *catalog = search->spec.catalog;
	size_t count = catalog_syscall_count(catalog);
	g_autofree double *favour =
		g_memdup2(yields_favour(search->yields), count * sizeof(double));

	for (size_t i = 0; search->steered && i < count; i++) {
		if (corpus_leads_with(search->corpus, catalog_syscall(catalog, i)))
			favour[i] *= LEADING_FAVOUR;
		if (search->watched && !yields_has_succeeded(search->yields, i))
			favour[i] = MAX(favour[i], WAITING_FAVOUR);
	}
	chooser_favour(search->chooser, favour);
}

static void offer(struct search *search, const struct job *job)
{
	unsigned news[WIRE_MAX_CALLS] = { 0 };

	triage_offer(search->triage, job, news);
	if (job->purpose == PURPOSE_SEED)
		return;
	yields_learn(search->yields, job,
		     job->purpose == PURPOSE_FRESH ? ORIGIN_FRESH : ORIGIN_MUTANT, news);
	if (++search->learnt % REWEIGH_EVERY == 0)
		favour_calls(search);
}

/* A sentinel that crashes would be the first and the last job of every guest. */
static void review_patrol(struct search *search, const struct job *job)
{
	const struct syscall *sentinel = prog_syscall(job->prog, prog_length(job->prog) - 1);

	if (search->lost_sentinel == sentinel && !job->finished)
		g_ptr_array_remove(search->sentinels, (void *)sentinel);
	else if (search->lost_sentinel == sentinel || !job->finished)
		search->lost_sentinel = job->finished ? NULL : sentinel;
}

bool search_take_back(struct search *search, struct job *job, enum job_fate fate, GError **err)
{
	/* What was invented before a crash may well have its pattern, and is cheap to invent anew.
	 */
	bool spare = job->purpose == PURPOSE_FRESH || job->purpose == PURPOSE_MUTANT ||
		     job->purpose == PURPOSE_PATROL;

	if (fate == JOB_UNTOUCHED && !spare) {
		g_queue_push_tail(&search->given, job);
		return true;
	}
	G_GNUC_UNUSED g_autoptr(Job) owned = job;

	if (job->purpose == PURPOSE_PROBE) {
		probe_finish(search->probe, job);
		return !probe_missing(search->probe) ||
		       begin(search, probe_missing(search->probe), err);
	}
	if (job->purpose == PURPOSE_PATROL && fate != JOB_UNTOUCHED)
		review_patrol(search, job);
	if (fate != JOB_FINISHED || job->purpose == PURPOSE_PATROL) {
		if (job->purpose == PURPOSE_TRIAGE)
			triage_abandon(search->triage, job);
		return true;
	}
	learn_costs(search, job);
	if (job->purpose == PURPOSE_TRIAGE)
		triage_finish(search->triage, job);
	else if (search->guided)
		offer(search, job);
	return true;
}
