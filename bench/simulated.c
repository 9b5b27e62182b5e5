/*
 * simulated THREADS SECONDS: the host's own speed. It feeds guests that answer at once and find
 * nothing, through the real runner, scheduler, rings and oracles. No call is ever made.
 *
 * It prints the programs a second, the calls in each, and the share of time that the lock is held.
 */
#include "base/folder.h"
#include "fuzz/campaign/runner.h"
#include "prog/encode/encode.h"
#include "vm/health/oracle.h"

#include <stdio.h>
#include <stdlib.h>

#define CORPUS_SIZE 10000
#define CALL_TICKS 1000
#define WARM_UP_S 2
#define SAMPLE_US 200

struct guest {
	struct lanes_memory memory;
	struct lanes *lanes;
	struct wire_lane_ends ends;
	GHashTable *first_answers;
};

/* The linker puts each of these in the place of the function that it names. */
#define IN_PLACE_OF(name) __asm__("__wrap_" #name)
enum guest_state answer(struct guest *guest, unsigned us, GQueue *finished) IN_PLACE_OF(guest_poll);
struct lanes *lanes_of(const struct guest *guest) IN_PLACE_OF(guest_lanes);
const struct job *no_fault(const struct guest *guest, size_t *call) IN_PLACE_OF(guest_faulted_job);
int64_t never_late(struct guest *guest) IN_PLACE_OF(guest_overdue_us);
const struct machine_spec *one_worker(const struct machine *machine) IN_PLACE_OF(machine_spec);
const struct machine_facts *no_facts(const struct machine *machine) IN_PLACE_OF(machine_facts);
bool not_outdated(void) IN_PLACE_OF(launcher_is_outdated);
bool not_steered(void) IN_PLACE_OF(steering_has_states);

static void answer_job(struct wire_end *results, const struct wire_job *job)
{
	const uint8_t *at = (const uint8_t *)(job + 1);
	const uint8_t *end = (const uint8_t *)job + job->record.size;
	uint64_t calls = 0;

	for (const struct wire_op *op; at < end && (op = (const void *)at)->size; at += op->size) {
		if (op->kind != WIRE_OP_CALL ||
		    ((const struct wire_call *)op)->flags & WIRE_CALL_CLEANUP)
			continue;
		struct wire_result *out =
			wire_reserve(results, results->ring->read, WIRE_RESULT, wire_log_offset(0));
		*out = (struct wire_result){ out->record, job->id, calls++, .ticks = CALL_TICKS };
	}

	struct wire_done *done =
		wire_reserve(results, results->ring->read, WIRE_DONE, sizeof(*done));
	*done = (struct wire_done){ done->record, job->id, .ticks = calls * CALL_TICKS };
}

enum guest_state answer(struct guest *guest, G_GNUC_UNUSED unsigned us, GQueue *finished)
{
	struct wire_record head;
	const void *job;

	while (wire_next(&guest->ends.jobs, guest->ends.lane->jobs.written, &head, &job) > 0)
		answer_job(&guest->ends.results, job);
	wire_publish(&guest->ends.results);
	if (!lanes_collect(guest->lanes, finished))
		abort();
	for (const GList *link = finished->head; link; link = link->next)
		finding_free(oracle_judge(guest->first_answers, link->data));
	return GUEST_RUNNING;
}

struct lanes *lanes_of(const struct guest *guest)
{
	return guest->lanes;
}

const struct job *no_fault(G_GNUC_UNUSED const struct guest *guest, size_t *call)
{
	*call = 0;
	return NULL;
}

int64_t never_late(G_GNUC_UNUSED struct guest *guest)
{
	return 0;
}

const struct machine_spec *one_worker(G_GNUC_UNUSED const struct machine *machine)
{
	static const struct guest_options options = { .workers = 1 };
	static const struct machine_spec spec = { .options = &options };

	return &spec;
}

const struct machine_facts *no_facts(G_GNUC_UNUSED const struct machine *machine)
{
	static const struct machine_facts facts;

	return &facts;
}

bool not_outdated(void)
{
	return false;
}

bool not_steered(void)
{
	return false;
}

static void *drive(void *runner)
{
	const struct wire_start start = { .lane_count = 1, .result_ring_size = 2 << 20 };
	struct guest guest = {
		{ g_aligned_alloc0(1, wire_lane_offset(&start, 1), WIRE_PAGE_SIZE), start,
		  .plugin = g_aligned_alloc0(1, sizeof(struct wire_plugin), WIRE_PAGE_SIZE) },
		.first_answers = oracle_first_answers_new()
	};

	guest.memory.shared->magic = WIRE_MAGIC;
	guest.lanes = lanes_new(&guest.memory);
	guest.ends = wire_lane_ends(guest.memory.shared, &start, 0);
	runner_drive(&(struct runner_thread){ .runner = runner }, &(struct launch){ 0 },
		     &(struct guest_end){ .guest = &guest, .state = GUEST_RUNNING });
	return NULL;
}

static void say_nothing(G_GNUC_UNUSED const char *message, G_GNUC_UNUSED void *data)
{
}

static struct scheduler *new_scheduler(struct run *run)
{
	static const struct call_filter all_calls;
	static struct optional_modules modules;
	struct corpus *corpus =
		corpus_new(run->catalog, run->store, g_malloc0(WIRE_FILTER_SIZE),
			   (struct block_namer){ 0 }, weights_new(NULL, NULL), true);
	g_autofree enum call_use *uses = selection_make(run->catalog, &all_calls, NULL, NULL);
	g_autoptr(ChoiceTable) table = choice_table_new(run->catalog, uses);
	struct rng rng = { 1 };

	/* A minimised program has about three calls. */
	for (int i = 0; i < CORPUS_SIZE; i++) {
		g_autoptr(Prog) prog = prog_generate(table, &rng, 3);

		corpus_adopt(corpus, prog, &(struct store_program){ .found = 1, .cost = 1 });
	}
	modules.absent = modules.postponed = g_new0(bool, catalog_syscall_count(run->catalog));
	return scheduler_new(&(struct scheduler_spec){
		run,
		enabled_calls_new(run, &(struct call_choice){ &all_calls, .modules = &modules },
				  NULL, NULL),
		avoided_calls_new(), imports_new(run->store, run->catalog), g_ptr_array_new(),
		.is_broad = true, .corpus = corpus });
}

static struct run_stats save(struct runner *runner)
{
	RUN_LOCKED(runner->run);

	counters_save(runner->counters, runner->run);
	store_commit(runner->run->store, NULL);
	return runner->counters->stats;
}

/* Saves once a second, as a campaign does. Returns the share of the time that the lock was held. */
static double attend(struct runner *runner, long seconds)
{
	const double start = run_seconds(runner->run);
	double held = 0;

	for (long second = 1; second <= seconds; second++) {
		unsigned samples = 0, busy = 0;

		for (; run_seconds(runner->run) < start + (double)second; samples++) {
			if (g_mutex_trylock(&runner->run->lock))
				g_mutex_unlock(&runner->run->lock);
			else
				busy++;
			g_usleep(SAMPLE_US);
		}
		double before = run_seconds(runner->run);
		save(runner);
		held += run_seconds(runner->run) - before + (double)busy / MAX(samples, 1);
	}
	return held / (double)seconds;
}

int main(int argc, char **argv)
{
	if (argc != 3)
		return 2;

	g_autoptr(FolderDraft) folder = folder_draft_new(".", NULL);
	int stop = 0;
	struct run run = { catalog_load(true, NULL, NULL), store_open(folder, NULL),
			   g_get_monotonic_time(), &stop, .say = say_nothing };
	struct counters counters = { 0 };
	struct runner runner = { &run, .scheduler = new_scheduler(&run), .counters = &counters };
	g_autoptr(GPtrArray) threads = g_ptr_array_new();

	for (long i = strtol(argv[1], NULL, 10); i > 0; i--)
		g_ptr_array_add(threads, g_thread_new("guest", drive, &runner));
	attend(&runner, WARM_UP_S);

	const struct run_stats first = save(&runner);
	const double held = attend(&runner, strtol(argv[2], NULL, 10));
	const struct run_stats last = save(&runner);
	const double programs = (double)(last.programs - first.programs);

	printf("%.0f %.1f %.4f\n", programs / (last.seconds - first.seconds),
	       (double)(last.calls - first.calls) / programs, held);
	g_atomic_int_set(&stop, 1);
	for (size_t i = 0; i < threads->len; i++)
		g_thread_join(threads->pdata[i]);
	return 0;
}
