#include "fuzz/search.h"

#include "fuzz/triage.h"
#include "prog/import/seeds.h"

/*
 * The most of guest time that triage gets, while fresh programs find everything and while mutants
 * do: a corpus pays only through those. It can save up so many jobs' worth.
 */
#define TRIAGE_SHARE_FRESH 0.05
#define TRIAGE_SHARE_MUTANT 0.35
#define TRIAGE_SAVINGS 64
#define FIRST_PARENTS 32 /* until the corpus has so many, it cannot show that it pays */

#define REWEIGH_EVERY 32 /* jobs */
#define PATIENT_ONE_IN 64
#define PATIENCE_US 2000
#define FOREIGN_ONE_IN 2
#define PATROL_EVERY 512 /* jobs */

/* Once programs lead toward the aim, their calls are picked so many times as often. */
#define LEADING_FAVOUR 4

/* Under a watch, a call that has only failed may be waiting for a state, and keeps this favour. */
#define WAITING_FAVOUR 3

enum purpose {
	PURPOSE_PROBE,
	PURPOSE_PATROL,
	PURPOSE_SEED, /* its owner is its struct foreign_program, if it is one */
	PURPOSE_TRIAGE,
	PURPOSE_INVENTED,
};

struct search {
	struct search_spec spec;
	struct rng rng;
	bool guided, steered, watched;
	struct repertoire *repertoire;
	struct corpus *corpus;
	struct triage *triage;
	GPtrArray *sentinels;                /* of struct syscall */
	const struct syscall *lost_sentinel; /* the last, unless it has since returned */
	size_t set_aside;
	GQueue given; /* jobs that go first */
	struct foreign *foreign;

	struct strategies strategies; /* has no choice_table until the first probe is done */
	struct costs *costs;
	struct yields *yields;
	struct hints *hints;
	uint64_t learnt;
	double triage_credit; /* in ticks */
};

static void start_learning(struct search *search, const struct search_ground *ground)
{
	const struct machine_facts *facts = ground->facts;

	search->yields = yields_new(search->spec.catalog);
	search->corpus = corpus_new(search->spec.store, ground->filter, ground->namer, ground->aim);
	search->triage = triage_new(search->corpus, ground->filter, search->costs);
	if (facts->operands || facts->features & WIRE_HAS_COMPARISONS) {
		search->hints = hints_new();
		hints_read_from(search->hints, facts->operands);
	}
}

struct search *search_new(const struct search_spec *spec, const struct search_ground *ground,
			  GError **err)
{
	struct repertoire *repertoire =
		repertoire_new(spec->catalog, spec->calls, spec->spares, ground->paths, err);

	if (!repertoire)
		return NULL;
	struct search *search = g_new0(struct search, 1);
	search->spec = *spec;
	search->rng.state = spec->seed;
	search->guided = ground->filter;
	search->steered = aim_steers(ground->aim);
	search->watched = aim_states(ground->aim);
	search->repertoire = repertoire;
	search->foreign = foreign_new(spec->store, spec->catalog);
	search->sentinels = g_ptr_array_new();
	search->costs = costs_new(spec->catalog);
	if (search->guided)
		start_learning(search, ground);
	search->strategies = (struct strategies){
		.rng = &search->rng,
		.costs = search->costs,
		.corpus = search->corpus,
		.yields = search->yields,
		.hints = search->hints,
		.steered = search->steered,
		.injects_faults = ground->facts->features & WIRE_HAS_FAULTS,
	};
	return search;
}

void search_free(struct search *search)
{
	if (!search)
		return;
	g_queue_clear_full(&search->given, (GDestroyNotify)job_free);
	foreign_free(search->foreign);
	triage_free(search->triage);
	corpus_free(search->corpus);
	repertoire_free(search->repertoire);
	g_ptr_array_unref(search->sentinels);
	costs_free(search->costs);
	yields_free(search->yields);
	hints_free(search->hints);
	g_free(search);
}

bool search_has_begun(const struct search *search)
{
	return search->strategies.choice_table;
}

void search_widen(struct search *search, const struct machine_facts *facts, struct paths *paths)
{
	if (search->hints)
		hints_read_from(search->hints, facts->operands);
	repertoire_widen(search->repertoire, paths);
}

void search_count_strategies(const struct search *search, GArray *counts)
{
	strategies_count(&search->strategies, counts);
}

static struct job *job_for(const struct search *search, struct prog *prog, enum purpose purpose)
{
	struct job *job = job_new(prog, search->guided ? WIRE_TRACE_NEW : WIRE_TRACE_NONE);

	job->purpose = purpose;
	return job;
}

/* Only a run shows how near a program comes to the aim, or what it costs if that is not stored. */
static void take_stored(const struct store_program *stored, void *data)
{
	struct search *search = data;
	g_autoptr(Prog) prog = prog_parse(search->spec.catalog, stored->text, NULL);
	enum admission admission =
		prog ? repertoire_admission(search->repertoire, prog) : ADMISSION_NEVER;

	if (admission != ADMISSION_NEW)
		search->set_aside += admission == ADMISSION_NEVER;
	else if (stored->measured && stored->cost && !search->steered)
		corpus_adopt(search->corpus, prog, stored);
	else
		triage_add_stored(search->triage, g_steal_pointer(&prog), stored);
}

static void give_seed(struct search *search, const struct prog *seed)
{
	struct job *job = job_for(search, prog_clone(seed), PURPOSE_SEED);

	job->patience_us = PATIENCE_US;
	g_queue_push_tail(&search->given, job);
}

void search_add_foreign(struct search *search, const char *text)
{
	foreign_add(search->foreign, text);
}

size_t search_foreign_count(const struct search *search)
{
	return foreign_count(search->foreign);
}

static struct job *next_foreign(struct search *search)
{
	struct foreign_program *source;
	struct prog *prog = foreign_next(search->foreign, search->repertoire, &source);
	struct job *job = prog ? job_for(search, prog, PURPOSE_SEED) : NULL;

	if (job)
		job->owner = source;
	return job;
}

bool search_goes_on(const struct search *search)
{
	return search_has_begun(search) && !search->set_aside;
}

bool search_check_described(const struct search *search, GError **err)
{
	return !search->spec.described ||
	       repertoire_check_described(search->repertoire, search->spec.described, err);
}

static void find_sentinels(struct search *search)
{
	for (size_t i = 0; i < catalog_syscall_count(search->spec.catalog); i++) {
		const struct syscall *syscall = catalog_syscall(search->spec.catalog, i);

		if (syscall->sentinel && repertoire_uses(search->repertoire)[i] != CALL_UNUSED)
			g_ptr_array_add(search->sentinels, (void *)syscall);
	}
}

/* After each probe: takes up the programs that can run now, and could not before. */
static void take_up(struct search *search)
{
	const struct search_spec *spec = &search->spec;
	g_autoptr(GPtrArray) workloads = spec->uses_workloads
						 ? seeds_workloads(spec->catalog, NULL, NULL)
						 : g_ptr_array_new();
	bool is_first = !search_has_begun(search);
	g_autoptr(GError) doubt = NULL;

	search->strategies.choice_table = repertoire_chooser(search->repertoire);
	repertoire_say(search->repertoire, spec->voice);
	if (is_first && !search_check_described(search, &doubt))
		voice_say(spec->voice, "so far, %s", doubt->message);
	if (is_first)
		find_sentinels(search);
	for (size_t i = 0; is_first && i < spec->seeds->len; i++)
		give_seed(search, spec->seeds->pdata[i]);
	for (size_t i = 0; i < workloads->len; i++)
		if (repertoire_admission(search->repertoire, workloads->pdata[i]) == ADMISSION_NEW)
			give_seed(search, workloads->pdata[i]);
	foreign_take_up(search->foreign);
	if (!search->guided)
		return;
	store_each_program(spec->store, take_stored, search);
	if (is_first && search->set_aside)
		voice_say(spec->voice,
			  "set aside %zu stored programs whose calls are not in use; they stay "
			  "stored",
			  search->set_aside);
	if (triage_has_stored(search->triage))
		voice_say(spec->voice, "measuring the stored programs on this kernel");
}

static struct job *invent(struct search *search, const struct hazards *hazards, double seconds)
{
	struct job *job = strategies_next(&search->strategies);

	/* That call has only just run, and its place must not change. */
	if (job->trace != WIRE_TRACE_COMPARISONS)
		hazards_defuse(hazards, job->prog, seconds);
	job->purpose = PURPOSE_INVENTED;
	if (rng_one_in(&search->rng, PATIENT_ONE_IN))
		job->patience_us = PATIENCE_US;
	return job;
}

/* A guest's first round gives the answers that its later ones must match. */
static struct job *next_patrol(struct search *search, struct patrol *patrol)
{
	if (!search_has_begun(search))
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
	struct job *job =
		job_new(prog_generate_call(search->strategies.choice_table, &search->rng, sentinel),
			WIRE_TRACE_NONE);
	job->purpose = PURPOSE_PATROL;
	return job;
}

struct job *search_next(struct search *search, struct patrol *patrol, const struct hazards *hazards,
			double seconds)
{
	struct job *job = next_patrol(search, patrol) ?: g_queue_pop_head(&search->given);

	if (job || (job = repertoire_next_probe(search->repertoire)) || !search_has_begun(search))
		return job;
	/* Until the stored programs are measured, all that the search found would look new. */
	if (search->guided && (search->triage_credit > 0 || triage_has_stored(search->triage)) &&
	    (job = triage_next(search->triage))) {
		job->purpose = PURPOSE_TRIAGE;
		/* Paid in advance, or the ring would fill with triage before any came back. */
		search->triage_credit -= costs_usual(search->costs);
		return job;
	}
	if (foreign_count(search->foreign) && rng_one_in(&search->rng, FOREIGN_ONE_IN) &&
	    (job = next_foreign(search)))
		return job;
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
	double shares[ORIGIN_COUNT];

	strategies_shares(&search->strategies, shares);
	bool is_young = search->guided && corpus_size(search->corpus) < FIRST_PARENTS;
	double fresh = is_young ? 0 : shares[ORIGIN_FRESH];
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
	choice_table_set_weights(repertoire_chooser(search->repertoire), favour);
}

static void offer(struct search *search, const struct job *job)
{
	unsigned news[WIRE_MAX_CALLS] = { 0 };

	triage_offer(search->triage, job, job->owner, news);
	if (search->hints)
		hints_learn(search->hints, job, news);
	if (job->purpose == PURPOSE_SEED)
		return;
	yields_learn(search->yields, job, job->origin, news);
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
	bool spare = job->purpose == PURPOSE_INVENTED || job->purpose == PURPOSE_PATROL;

	if (fate == JOB_UNTOUCHED && !spare) {
		g_queue_push_tail(&search->given, job);
		return true;
	}
	G_GNUC_UNUSED g_autoptr(Job) owned = job;

	repertoire_see(search->repertoire, job);
	if (job->purpose == PURPOSE_PROBE) {
		bool settled;

		if (!repertoire_finish_probe(search->repertoire, job, &settled, err))
			return false;
		if (settled)
			take_up(search);
		return true;
	}
	if (job->purpose == PURPOSE_PATROL && fate != JOB_UNTOUCHED)
		review_patrol(search, job);
	if (fate != JOB_FINISHED || job->purpose == PURPOSE_PATROL) {
		if (job->purpose == PURPOSE_TRIAGE)
			triage_abandon(search->triage, job);
		else
			foreign_program_release(job->owner);
		return true;
	}
	learn_costs(search, job);
	if (job->purpose == PURPOSE_TRIAGE) {
		triage_finish(search->triage, job);
		return true;
	}
	if (search->guided)
		offer(search, job);
	foreign_program_release(job->owner);
	return true;
}
