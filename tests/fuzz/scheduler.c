/* The order of jobs and what becomes of their results, against a fake guest. */
#include "fuzz/schedule/scheduler.h"

#include "fake_guest.h"
#include "fixture.h"
#include "fuzz/tuning.h"
#include "prog/text/text.h"

#include <string.h>

/* No generated program is likely to have these numbers. */
#define FIRST "umask(0x1234561)\n"
#define SECOND "umask(0x1234562)\n"

struct bench {
	struct fixture *fixture;
	struct fake_guest guest;
	struct call_filter filter;
	bool no_call[8];
	struct optional_modules modules;
	GPtrArray *seeds;
	struct avoided_calls *avoided;
	struct scheduler_spec spec;
	struct scheduler *scheduler;
	struct local_scheduler *local;
	bool is_broad;
};

static void set_up(struct bench *b, G_GNUC_UNUSED const void *data)
{
	b->fixture = fixture_new(FAKE_CALLS);
	b->guest.filter = b->fixture->filter;
	b->modules = (struct optional_modules){ .absent = b->no_call, .postponed = b->no_call };
	b->seeds = g_ptr_array_new_with_free_func((GDestroyNotify)prog_free);
	b->avoided = avoided_calls_new();
}

static void stop(struct bench *b)
{
	scheduler_free(b->scheduler);
	corpus_free(b->spec.corpus);
	imports_free(b->spec.imports);
	enabled_calls_free(b->spec.calls);
}

static void tear_down(struct bench *b, G_GNUC_UNUSED const void *data)
{
	stop(b);
	avoided_calls_free(b->avoided);
	g_ptr_array_unref(b->seeds);
	fixture_free(b->fixture);
}

/* Begins a run, on what an earlier one stored. */
static void start(struct bench *b, bool has_coverage, uint64_t random_seed)
{
	struct run *run = &b->fixture->run;

	stop(b);
	b->spec = (struct scheduler_spec){
		.run = run,
		.calls = enabled_calls_new(
			run, &(struct call_choice){ &b->filter, &b->modules, NULL, NULL }, NULL,
			NULL),
		.avoided = b->avoided,
		.imports = imports_new(run->store, run->catalog),
		.seeds = b->seeds,
		.random_seed = random_seed,
		.is_broad = b->is_broad,
		.corpus = has_coverage ? fixture_new_corpus(b->fixture) : NULL,
	};
	b->scheduler = scheduler_new(&b->spec);
	b->local = scheduler_add_local(b->scheduler);
}

static struct job *next_job(struct bench *b)
{
	scheduler_refresh(b->local);
	return scheduler_next(b->local);
}

static void finish(struct bench *b, struct job *job)
{
	fake_guest_run(&b->guest, job);
	scheduler_finish(b->local, job, JOB_FINISHED);
}

/* Runs the jobs that only look at the kernel, and returns the next one. */
static struct job *next_program(struct bench *b)
{
	struct job *job;

	while ((job = next_job(b)) && !scheduler_counts(job))
		finish(b, job);
	return job;
}

static char *text_of(const struct job *job)
{
	GString *text = g_string_new(NULL);

	prog_print(job->prog, text);
	return g_string_free(text, false);
}

/* Runs @count programs, and returns their texts, each with a blank line after it. */
static char *run_programs(struct bench *b, unsigned count)
{
	GString *all = g_string_new(NULL);

	while (count--) {
		struct job *job = next_program(b);

		prog_print(job->prog, all);
		g_string_append_c(all, '\n');
		finish(b, job);
	}
	return g_string_free(all, false);
}

static void test_detection_comes_first(struct bench *b, G_GNUC_UNUSED const void *data)
{
	GQueue taken = G_QUEUE_INIT;

	b->guest.lacks = "getppid";
	start(b, true, 1);
	for (struct job *job; (job = next_job(b));) {
		g_assert_false(scheduler_counts(job));
		g_queue_push_tail(&taken, job);
	}
	g_assert_cmpuint(taken.length, ==, 5);
	while (taken.length)
		finish(b, g_queue_pop_head(&taken));
	g_assert_cmpstr(b->fixture->said->str, ==,
			"using 4 calls; left out 1 that this kernel lacks (getppid)\n");

	g_autofree char *ran = run_programs(b, 200);
	g_assert_nonnull(strstr(ran, "getpid"));
	g_assert_null(strstr(ran, "getppid"));
}

static void test_no_call_is_left(struct bench *b, G_GNUC_UNUSED const void *data)
{
	b->guest.lacks = "*";
	start(b, true, 1);
	g_assert_null(next_program(b));
	g_assert_true(run_is_stopping(&b->fixture->run));
	g_assert_true(g_str_has_prefix(b->fixture->run.failure->message, "no call is left"));
}

static const struct fate_case {
	const char *name;
	enum job_fate fate; /* of the first seed */
	const char *next;
} fates[] = {
	{ "/scheduler/seeds/run-first-and-in-order", JOB_FINISHED, SECOND },
	{ "/scheduler/seeds/one-that-killed-its-guest-is-dropped", JOB_LOST, SECOND },
	{ "/scheduler/seeds/one-that-never-began-runs-again", JOB_UNTOUCHED, FIRST },
};

static void test_seed_fate(struct bench *b, const void *data)
{
	const struct fate_case *c = data;

	g_ptr_array_add(b->seeds, fixture_parse(b->fixture, FIRST));
	g_ptr_array_add(b->seeds, fixture_parse(b->fixture, SECOND));
	start(b, true, 1);

	struct job *job = next_program(b);
	g_autofree char *first = text_of(job);
	g_assert_cmpstr(first, ==, FIRST);
	scheduler_finish(b->local, job, c->fate);

	g_autoptr(Job) second = next_program(b);
	g_autofree char *next = text_of(second);
	g_assert_cmpstr(next, ==, c->next);
}

static bool is_detection(const struct job *job)
{
	return !scheduler_counts(job);
}

static bool is_triage(const struct job *job)
{
	return job->trace == WIRE_TRACE_FULL;
}

static bool is_import(const struct job *job)
{
	g_autofree char *text = text_of(job);

	return !is_triage(job) && g_str_equal(text, FIRST);
}

static bool is_generated(const struct job *job)
{
	return !is_detection(job) && !is_triage(job) && !is_import(job);
}

static const struct retry_case {
	const char *name;
	bool (*is_wanted)(const struct job *job);
	bool is_retried;
} retries[] = {
	{ "/scheduler/never-began/detection-runs-again", is_detection, true },
	{ "/scheduler/never-began/triage-runs-again", is_triage, true },
	{ "/scheduler/never-began/import-runs-again", is_import, true },
	{ "/scheduler/never-began/generated-is-dropped", is_generated, false },
};

static void test_retry(struct bench *b, const void *data)
{
	const struct retry_case *c = data;
	const uint32_t mark = PATIENCE_US + 1; /* no other job has it */
	struct job *job;

	start(b, true, 1);
	imports_add(b->spec.imports, FIRST);
	for (int i = 0; !c->is_wanted(job = next_job(b)); i++) {
		g_assert_cmpint(i, <, 100);
		finish(b, job);
	}
	job->patience_us = mark;
	scheduler_finish(b->local, job, JOB_UNTOUCHED);

	g_autoptr(Job) next = next_job(b);
	g_assert_cmpint(next->patience_us == mark, ==, c->is_retried);
}

/* An import that ran before the stored programs were measured would look new. */
static void test_order(struct bench *b, G_GNUC_UNUSED const void *data)
{
	g_ptr_array_add(b->seeds, fixture_parse(b->fixture, "getpid()\n"));
	for (uint64_t seed = 1; seed <= 8; seed++) {
		g_autofree char *import = g_strdup_printf("umask(%u)\n", (unsigned)seed);

		store_add_program(b->fixture->run.store, FIRST, 0);
		start(b, true, seed);
		imports_add(b->spec.imports, import);

		g_autofree char *ran = run_programs(b, 2);
		g_assert_cmpstr(ran, ==, "getpid()\n\n" FIRST "\n");
	}
}

static void test_corpus_is_minimal(struct bench *b, G_GNUC_UNUSED const void *data)
{
	g_autoptr(GArray) counts = g_array_new(false, false, sizeof(struct strategy_count));

	start(b, true, 1);
	g_free(run_programs(b, 3000));

	g_autofree char *stored = fixture_stored(b->fixture, "\n");
	g_assert_true(
		g_regex_match_simple("(\\A|\n\n)getgid\\(\\)\numask\\(\\w+\\)\n\n", stored, 0, 0));
	g_assert_false(g_regex_match_simple("(.+\n){3}", stored, 0, 0));
	g_assert_cmpuint(corpus_gain(b->spec.corpus, wire_edge(2, 1)), ==, 0);

	/* Hints and faults have nothing to work on here. */
	scheduler_count_strategies(b->scheduler, counts);
	g_assert_cmpuint(counts->len, ==, 4);
	g_assert_cmpstr(g_array_index(counts, struct strategy_count, 3).name, ==, "call pairs");
}

static void test_triage_keeps_to_its_share(struct bench *b, G_GNUC_UNUSED const void *data)
{
	double ticks = 0, triage_ticks = 0;

	b->guest.is_endless = true;
	start(b, true, 1);
	for (int i = 0; i < 10000; i++) {
		struct job *job = next_program(b);

		fake_guest_run(&b->guest, job);
		/* So slow that, with no budget, triage would take most of the time. */
		if (is_triage(job))
			job->ticks *= 10;
		ticks += job->ticks;
		triage_ticks += is_triage(job) ? job->ticks : 0;
		scheduler_finish(b->local, job, JOB_FINISHED);
	}
	g_assert_cmpfloat(triage_ticks / ticks, >, TRIAGE_SHARE_FRESH);
	g_assert_cmpfloat(triage_ticks / ticks, <, TRIAGE_SHARE_MUTATED);
}

static const struct sentinel_case {
	const char *name;
	enum job_fate fate;
	unsigned runs;
} sentinel_cases[] = {
	{ "/scheduler/sentinels/come-round", JOB_FINISHED, 5 },
	{ "/scheduler/sentinels/one-that-kills-twice-is-dropped", JOB_LOST, 2 },
};

static void test_sentinels(struct bench *b, const void *data)
{
	const struct sentinel_case *c = data;
	unsigned runs = 0;

	start(b, false, 1);
	finish(b, next_program(b));
	scheduler_begin_guest(b->local, NULL);
	for (int i = 0; i < 4.5 * SENTINELS_EVERY; i++) {
		struct job *job = next_job(b);

		runs += !scheduler_counts(job);
		if (scheduler_counts(job) || c->fate == JOB_FINISHED)
			finish(b, job);
		else
			scheduler_finish(b->local, job, c->fate);
	}
	g_assert_cmpuint(runs, ==, c->runs);
}

static void test_import_is_pending_until_triaged(struct bench *b, G_GNUC_UNUSED const void *data)
{
	b->guest.is_endless = true;
	start(b, true, 1);
	imports_add(b->spec.imports, FIRST);
	start(b, true, 1); /* that run ended first */
	g_free(run_programs(b, 2000));

	g_autofree char *stored = fixture_stored(b->fixture, "");
	g_autoptr(GPtrArray) pending = store_pending(b->fixture->run.store);
	g_assert_nonnull(strstr(stored, FIRST));
	g_assert_cmpuint(pending->len, ==, 0);
}

static void test_stored_are_measured_first(struct bench *b, G_GNUC_UNUSED const void *data)
{
	store_add_program(b->fixture->run.store, FIRST, 1);
	store_add_program(b->fixture->run.store, "sync()\n", 1);
	start(b, true, 1);

	g_autofree char *ran = run_programs(b, TRIAGE_CONFIRMATIONS);
	g_assert_cmpstr(ran, ==, FIRST "\n" FIRST "\n");
	g_assert_cmpuint(corpus_size(b->spec.corpus), ==, 1);
	g_assert_false(scheduler_has_all_stored(b->scheduler));
	g_assert_nonnull(strstr(b->fixture->said->str, "set aside 1 stored"));
}

static void test_known_crash_is_avoided(struct bench *b, G_GNUC_UNUSED const void *data)
{
	/* It is avoided until some seconds after this time, however slow the test is. */
	avoided_calls_hit(b->avoided, "title", NULL, catalog_find(b->fixture->catalog, "umask"),
			  1000);
	start(b, false, 1);

	g_autofree char *ran = run_programs(b, 100);
	g_assert_nonnull(strstr(ran, "getgid"));
	g_assert_null(strstr(ran, "umask"));
}

static void test_seed_decides(struct bench *b, G_GNUC_UNUSED const void *data)
{
	static const uint64_t seeds[] = { 1, 1, 2 };
	g_auto(GStrv) ran = g_new0(char *, G_N_ELEMENTS(seeds) + 1);

	for (size_t i = 0; i < G_N_ELEMENTS(seeds); i++) {
		start(b, false, seeds[i]);
		ran[i] = run_programs(b, 50);
	}
	g_assert_cmpstr(ran[0], ==, ran[1]);
	g_assert_cmpstr(ran[0], !=, ran[2]);

	g_autofree char *stored = fixture_stored(b->fixture, "");
	g_assert_cmpstr(stored, ==, "");
}

static void test_costly_setup_is_shared(struct bench *b, const void *slow)
{
	size_t longest = 0;

	b->guest.is_slow = slow;
	start(b, false, 1);
	for (int i = 0; i < 300; i++) {
		struct job *job = next_program(b);

		longest = MAX(longest, prog_length(job->prog));
		finish(b, job);
	}
	g_assert_cmpuint(longest, ==, slow ? SLOW_PROGRAM_LENGTH : PROGRAM_LENGTH);
}

static void test_slow_programs_keep_to_their_share(struct bench *b, G_GNUC_UNUSED const void *data)
{
	double ticks = 0, slow_ticks = 0;

	/* A timeout shows that a call is slow before its cost is known. */
	fixture_free(b->fixture);
	b->fixture = fixture_new(FAKE_CALLS "define __NR_sync 6\nsync() (timeout[500])\n");
	b->guest = (struct fake_guest){ .filter = b->fixture->filter, .is_slow = "sync" };
	b->is_broad = true;
	start(b, false, 1);
	/* From the start of one slow program to that of a later one. */
	for (int slow_count = 0; slow_count < 4;) {
		struct job *job = next_program(b);
		bool is_slow = prog_length(job->prog) == SLOW_PROGRAM_LENGTH;

		fake_guest_run(&b->guest, job);
		slow_count += is_slow;
		if (slow_count > 1 && slow_count < 4) {
			ticks += job->ticks;
			slow_ticks += is_slow ? job->ticks : 0;
		}
		scheduler_finish(b->local, job, JOB_FINISHED);
	}
	g_assert_cmpfloat_with_epsilon(slow_ticks / ticks, SLOW_MIN_SHARE, 0.05);
}

/* It would never return if it wanted the lock, which this thread holds. */
static void test_search_needs_no_lock(struct bench *b, G_GNUC_UNUSED const void *data)
{
	start(b, true, 1);
	g_free(run_programs(b, 3000));

	RUN_LOCKED(&b->fixture->run);
	for (int i = 0; i < 2 * SENTINELS_EVERY; i++)
		finish(b, scheduler_next(b->local));
	g_assert_cmpuint(corpus_size(b->spec.corpus), >=, 5);
}

static void *run_own_programs(void *data)
{
	struct bench *b = data;
	struct run *run = &b->fixture->run;

	g_mutex_lock(&run->lock);
	struct local_scheduler *local = scheduler_add_local(b->scheduler);
	g_mutex_unlock(&run->lock);

	for (int count = 0; count < 3000;) {
		struct job *job = scheduler_next(local);

		if (!job || count % 16 == 0) {
			RUN_LOCKED(run);
			scheduler_refresh(local);
		}
		if (!job)
			continue;
		fake_guest_run(&b->guest, job);
		scheduler_finish(local, job, JOB_FINISHED);
		count++;
	}
	return NULL;
}

static void test_threads_share_a_corpus(struct bench *b, G_GNUC_UNUSED const void *data)
{
	GThread *threads[4];

	b->guest.is_endless = true;
	start(b, true, 1);
	for (size_t i = 0; i < G_N_ELEMENTS(threads); i++)
		threads[i] = g_thread_new("guest", run_own_programs, b);
	for (size_t i = 0; i < G_N_ELEMENTS(threads); i++)
		g_thread_join(threads[i]);

	g_autoptr(GPtrArray) stored = store_programs_after(b->fixture->run.store, &(int64_t){ 0 });
	g_assert_cmpuint(stored->len, >, 100);
	g_assert_cmpuint(corpus_size(b->spec.corpus), ==, stored->len);
	g_assert_cmpstr(b->fixture->said->str, ==, "using 5 calls\n");
}

static void add(const char *name, const void *data, void (*test)(struct bench *, const void *))
{
	g_test_add(name, struct bench, data, set_up, test, tear_down);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	add("/scheduler/detection/comes-first", NULL, test_detection_comes_first);
	add("/scheduler/detection/no-call-is-left", NULL, test_no_call_is_left);
	for (size_t i = 0; i < G_N_ELEMENTS(fates); i++)
		add(fates[i].name, &fates[i], test_seed_fate);
	for (size_t i = 0; i < G_N_ELEMENTS(sentinel_cases); i++)
		add(sentinel_cases[i].name, &sentinel_cases[i], test_sentinels);
	for (size_t i = 0; i < G_N_ELEMENTS(retries); i++)
		add(retries[i].name, &retries[i], test_retry);
	add("/scheduler/seeds-then-stored-then-imports", NULL, test_order);
	add("/scheduler/corpus-is-minimal", NULL, test_corpus_is_minimal);
	add("/scheduler/triage-keeps-to-its-share", NULL, test_triage_keeps_to_its_share);
	add("/scheduler/import-is-pending-until-triaged", NULL,
	    test_import_is_pending_until_triaged);
	add("/scheduler/stored-are-measured-first", NULL, test_stored_are_measured_first);
	add("/scheduler/known-crash-is-avoided", NULL, test_known_crash_is_avoided);
	add("/scheduler/length/costly-setup", "getgid", test_costly_setup_is_shared);
	add("/scheduler/length/quick-calls", NULL, test_costly_setup_is_shared);
	add("/scheduler/slow-programs-keep-to-their-share", NULL,
	    test_slow_programs_keep_to_their_share);
	add("/scheduler/search-needs-no-lock", NULL, test_search_needs_no_lock);
	add("/scheduler/threads-share-a-corpus", NULL, test_threads_share_a_corpus);
	add("/scheduler/seed-decides", NULL, test_seed_decides);
	return g_test_run();
}
