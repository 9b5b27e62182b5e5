#include "fuzz/learn/trials/examples.h"

#include "fuzz/signal_set.h"
#include "prog/core/results.h"
#include "prog/import/convert.h"
#include "prog/minimise/dependencies.h"
#include "prog/minimise/minimise.h"
#include "prog/mutate/mutate.h"
#include "prog/select/described.h"

#define MAX_EXAMPLES 4096
#define BATCH 32         /* programs */
#define FRESH_ONE_IN 4   /* of them */
#define SHUNNED_AFTER 2  /* crashes of one call, each of which costs a guest */
#define SEARCH_LENGTH 10 /* calls */

/* No location is so high. */
#define ERROR_SIGNAL 0xffff0000u
#define RESULT_SIGNAL 0xfffe0000u

void example_free(void *example)
{
	prog_free(((struct example *)example)->prog);
	g_free(example);
}

static bool is_new(const struct session *session, uint64_t signal)
{
	return !g_hash_table_contains(session->signal, GSIZE_TO_POINTER(signal));
}

/* The signal of a call, as edges from its operation's id; with @only_new, what was not seen. */
static GArray *signal_of(const struct session *session, const struct job *job, size_t index,
			 bool only_new)
{
	const struct call_result *result = &job->results[index];
	const struct operation *operation =
		session->operations[prog_syscall(job->prog, index)->index];
	const uint32_t id = operation ? operation->id : 0;
	const int error = call_result_error(result);
	GArray *signals = signal_set_new();

	if (operation && operation->has_changed)
		return signals;
	for (size_t i = 0; result->returned && i < result->edge_count + (operation != NULL); i++) {
		const uint64_t edge = i < result->edge_count ? job_edges(job, index)[i]
				      : error                ? ERROR_SIGNAL + error
					      : RESULT_SIGNAL + MIN((uint64_t)result->value, 3);
		const uint64_t signal = wire_edge(id, wire_edge_to(edge));

		if (!wire_edge_is_remote(edge) &&
		    driver_code_is_near(session->code, wire_edge_to(edge)) &&
		    (!only_new || is_new(session, signal)))
			g_array_append_val(signals, signal);
	}
	return signal_set_sort(signals);
}

/* How much of @wanted the last call of @job shows. */
static GArray *find_shown(const struct session *session, const struct job *job,
			  const GArray *wanted)
{
	GArray *shown = signal_of(session, job, prog_length(job->prog) - 1, false);

	signal_set_intersect(shown, wanted, NULL);
	return shown;
}

static void note_owner(struct session *session, const struct job *job)
{
	struct operation *operation = session_operation(session, job->prog);
	const size_t last = prog_length(job->prog) - 1;

	for (size_t i = 0; operation && i < job->results[last].edge_count; i++) {
		const uint64_t edge = job_edges(job, last)[i];
		const struct focus_part *part =
			driver_code_function(session->code, wire_edge_to(edge));
		void *owner;

		if (!part || wire_edge_is_remote(edge))
			continue;
		g_hash_table_add(session->signal, GSIZE_TO_POINTER(wire_edge_to(edge)));
		if (!g_hash_table_lookup_extended(session->owners, part->function, NULL, &owner))
			g_hash_table_insert(session->owners, (char *)part->function, operation);
		else if (owner != operation)
			g_hash_table_insert(session->owners, (char *)part->function, NULL);
	}
}

static bool is_ahead(const struct example *one, const struct example *other)
{
	return !one->error != !other->error ? !one->error : one->blocks > other->blocks;
}

static void add_example(struct session *session, const struct job *job)
{
	const struct operation *operation = session_operation(session, job->prog);
	struct progress *progress = operation ? session_progress(session, operation) : NULL;
	const struct reply reply = trial_last_reply(session, job);
	struct example *example = g_new(struct example, 1);

	*example = (struct example){ prog_clone(job->prog), reply.error, reply.blocks, false };
	g_ptr_array_add(session->examples, example);
	note_owner(session, job);
	if (!progress || (progress->best && !is_ahead(example, progress->best)))
		return;
	if (!progress->best || progress->best->error)
		progress->met_producers = 0;
	progress->best = example;
}

/* Takes @job, whose last call shows @wanted, and returns one with as few calls as will do. */
static struct job *minimise(struct session *session, struct job *job, const GArray *wanted)
{
	g_autoptr(Minimiser) minimiser =
		minimiser_new(job->prog, prog_length(job->prog) - 1, MINIMISE_CALLS);

	for (const struct prog *prog;
	     !session_is_cut_off(session) && (prog = minimiser_trial(minimiser, NULL));) {
		struct job *trial = trial_run(session, trial_new(prog_clone(prog)));
		g_autoptr(GArray) shown = find_shown(session, trial, wanted);

		minimiser_tell(minimiser, shown->len == wanted->len);
		job_free(shown->len == wanted->len ? job : trial);
		job = shown->len == wanted->len ? trial : job;
	}
	return job;
}

/* Three sets of calls that may be enough for the one at @index, from the smallest. */
static GPtrArray *shorter_trials(const struct job *job, size_t index)
{
	struct dependencies dependencies;
	uint64_t makers = 1ull << index, succeeded = makers, all = UINT64_MAX >> (63 - index);
	GPtrArray *jobs = trials_new();

	dependencies_find(&dependencies, job->prog);
	for (size_t i = index + 1; i--;) {
		makers |= makers >> i & 1 ? dependencies.makers[i] : 0;
		succeeded |= (uint64_t)!call_result_error(&job->results[i]) << i;
	}
	g_ptr_array_add(jobs, trial_new(prog_subset(job->prog, makers)));
	if ((succeeded | makers) != makers)
		g_ptr_array_add(jobs, trial_new(prog_subset(job->prog, succeeded | makers)));
	if ((succeeded | makers) != all)
		g_ptr_array_add(jobs, trial_new(prog_subset(job->prog, all)));
	return jobs;
}

/* A call that made something may fail the next time, and still shows how to make one. */
static void keep_unrepeated(struct session *session, const struct job *job, size_t index,
			    const struct job *again)
{
	struct example example = { .blocks = trial_reply(session, job, index).blocks };

	if (call_result_error(&job->results[index]) ||
	    prog_length(again->prog) > EXAMPLE_MAX_CALLS || !trial_last_reply(session, again).error)
		return;
	example.prog = prog_clone(again->prog);
	g_ptr_array_add(session->examples, g_memdup2(&example, sizeof(example)));
}

static void triage(struct session *session, const struct job *job, size_t index,
		   const GArray *signals)
{
	g_autoptr(GPtrArray) jobs = shorter_trials(job, index);
	g_autoptr(GArray) most = signal_set_new();
	size_t best = 0;

	/* One at a time, since a call may leave something behind that makes its next run fail. */
	for (size_t i = 0; i < jobs->len && most->len < signals->len; i++) {
		g_autoptr(GArray) shown =
			find_shown(session, trial_run(session, jobs->pdata[i]), signals);

		if (shown->len <= most->len)
			continue;
		g_array_unref(most);
		most = g_steal_pointer(&shown);
		best = i;
	}
	if (!most->len) {
		keep_unrepeated(session, job, index, jobs->pdata[MIN(jobs->len - 1, 1)]);
		return;
	}

	g_autoptr(Job) shortest = g_ptr_array_steal_index(jobs, best);
	if (best)
		shortest = minimise(session, g_steal_pointer(&shortest), most);
	if (prog_length(shortest->prog) <= EXAMPLE_MAX_CALLS)
		add_example(session, shortest);
	/* At once, while the driver is still in the state that lets it look for a pointer. */
	if (session_operation(session, shortest->prog) &&
	    trial_last_reply(session, shortest).error == EFAULT)
		session->on_fault(session, &(struct example){ .prog = shortest->prog });
}

void examples_try(struct session *session, GPtrArray *jobs)
{
	trials_run(session, jobs);
	for (size_t i = 0; i < jobs->len && session->examples->len < MAX_EXAMPLES; i++) {
		const struct job *job = jobs->pdata[i];

		for (size_t j = 0; job->finished && j < prog_length(job->prog); j++) {
			g_autoptr(GArray) signals = signal_of(session, job, j, true);

			for (size_t k = 0; k < signals->len; k++)
				g_hash_table_add(session->signal,
						 GSIZE_TO_POINTER(signal_set_at(signals, k)));
			if (signals->len && !prog_syscall(job->prog, j)->no_generate)
				triage(session, job, j, signals);
		}
	}
}

void examples_convert(struct session *session, GPtrArray *jobs)
{
	GPtrArray *examples = session->examples;
	size_t kept = 0;

	for (size_t i = 0; i < examples->len; i++) {
		struct example *example = examples->pdata[i];
		struct prog *prog = prog_convert(example->prog, session->catalog);
		const struct operation *operation = session_operation(session, prog);

		prog_free(example->prog);
		example->prog = prog;
		if (operation && operation->has_changed && !session_is_over(session)) {
			session_progress(session, operation)->best = NULL;
			g_ptr_array_add(jobs, trial_new(prog_clone(prog)));
		} else {
			examples->pdata[i] = examples->pdata[kept];
			examples->pdata[kept++] = example;
		}
	}
	g_ptr_array_set_size(examples, kept);
}

static struct choice_table *new_choice_table(const struct session *session, enum call_use **uses)
{
	g_auto(GStrv) names = described_calls(session->catalog);

	*uses = selection_make(session->catalog,
			       &(struct call_filter){ .calls = (const char *const *)names }, NULL,
			       NULL);
	return *uses ? choice_table_new(session->catalog, *uses) : NULL;
}

static const struct prog *pick_example(struct session *session)
{
	const GPtrArray *examples = session->examples;

	return ((struct example *)examples->pdata[rng_below(&session->rng, examples->len)])->prog;
}

static struct prog *make_program(struct session *session, const struct choice_table *table)
{
	struct rng *rng = &session->rng;

	if (!session->examples->len || rng_one_in(rng, FRESH_ONE_IN))
		return prog_generate(table, rng, SEARCH_LENGTH);

	const struct prog *parent = pick_example(session);
	const size_t length = prog_length(parent);
	return rng_one_in(rng, 2)
		       ? prog_repeat_call(parent, length - 1, table, rng, length + SEARCH_LENGTH)
		       : prog_mutate(parent, pick_example(session), table, rng,
				     length + SEARCH_LENGTH);
}

static bool has_right_descriptor(const struct call *call, const struct result *results)
{
	return !call->syscall->arg_count || call->args->type->kind != TYPE_RESOURCE ||
	       resource_is(results[call->args->uses].resource, call->args->type->resource);
}

/* A closed descriptor's number would go to another device. */
static bool is_shunned(const struct session *session, const struct syscall *syscall)
{
	return syscall->releases || trials_count_crashes(session, syscall) >= SHUNNED_AFTER ||
	       (syscall->need_count && trials_are_slowed_by(session, syscall));
}

/* A trial is to show what one call does on its own device, with nothing running beside it. */
static void simplify(const struct session *session, struct prog *prog)
{
	g_autofree struct result *results = results_list(prog);

	for (size_t i = prog->length; i--;) {
		prog->calls[i]->async = prog->calls[i]->unprivileged = false;
		prog->calls[i]->fail_nth = prog->calls[i]->hold = 0;
		if (is_shunned(session, prog_syscall(prog, i)) ||
		    !has_right_descriptor(prog->calls[i], results))
			prog_remove(prog, i);
	}
	results_relink(prog);
}

void examples_search(struct session *session, int64_t us)
{
	const int64_t end = g_get_monotonic_time() + us;
	g_autofree enum call_use *uses = NULL;
	g_autoptr(ChoiceTable) table = new_choice_table(session, &uses);

	while (table && g_get_monotonic_time() < end && !session_is_over(session)) {
		g_autoptr(GPtrArray) jobs = trials_new();

		for (int i = 0; i < BATCH; i++) {
			g_autoptr(Prog) prog = make_program(session, table);

			simplify(session, prog);
			if (prog->length)
				g_ptr_array_add(jobs, trial_new(g_steal_pointer(&prog)));
		}
		examples_try(session, jobs);
	}
}

void examples_name_operations(struct session *session)
{
	for (size_t i = 0; i < session->model->operations->len; i++) {
		struct operation *operation = session->model->operations->pdata[i];
		const struct example *best = session_progress(session, operation)->best;
		g_autoptr(Job) job = best && !operation->is_named
					     ? trial_run(session, trial_new(prog_clone(best->prog)))
					     : NULL;
		const size_t last = job ? prog_length(job->prog) - 1 : 0;

		for (size_t j = 0; job && j < job->results[last].edge_count; j++) {
			const struct focus_part *part = driver_code_function(
				session->code, wire_edge_to(job_edges(job, last)[j]));

			if (!part ||
			    g_hash_table_lookup(session->owners, part->function) != operation)
				continue;
			model_name_operation(session->model, operation, part->function,
					     session->catalog);
			break;
		}
		operation->is_named = true;
	}
}
