#include "fuzz/learn/infer/values.h"

#include "fuzz/learn/trials/examples.h"
#include "prog/core/arg.h"
#include "prog/core/results.h"
#include "prog/import/convert.h"

#define STEP 9   /* most generated numbers are small, so one that can be this much more is free */
#define SMALL 16 /* and a larger one is free only if it can be small too */
#define CLOSED_FD 99 /* no program opens so many */

#define PER_PROGRAM 16   /* copies of the call */
#define MAX_CONSTANTS 30 /* that are tried in each word */
#define EARLY_WORDS 16   /* later ones are mostly names and padding, and get only so many: */
#define LATE_CONSTANTS 6
#define LONGEST_SEARCH_US (G_TIME_SPAN_SECOND / 4) /* some calls are a thousand times slower */

static struct job *new_trial(const struct session *session, const struct example *example,
			     size_t slot, uint64_t value)
{
	struct slots slots;
	struct prog *prog = program_vary(session, example->prog, &slots);

	arg_set_number(slots.at[slot].arg, value);
	return trial_new(prog);
}

static struct reply try_value(struct session *session, const struct example *example, size_t slot,
			      uint64_t value)
{
	g_autoptr(Job) job = trial_run(session, new_trial(session, example, slot, value));

	return trial_last_reply(session, job);
}

/* The guest's first descriptors are open, so a number that is taken for one is good until it is
 * not. */
static bool is_descriptor(struct session *session, const struct example *example, size_t slot)
{
	g_autoptr(Job) job = trial_run(session, new_trial(session, example, slot, CLOSED_FD));
	const struct reply closed = trial_last_reply(session, job);
	const size_t last = prog_length(job->prog) - 1;

	if (closed.error != EBADF &&
	    (!closed.error || !(driver_code_ran_function(session->code, job, last, "fget") ||
				driver_code_ran_function(session->code, job, last, "__fget"))))
		return false;

	const struct reply open = try_value(session, example, slot, 0);
	return open.returned &&
	       (closed.error == EBADF ? open.error != EBADF : open.blocks > closed.blocks);
}

static bool still_does_better(struct session *session, const struct example *example,
			      const struct job *other)
{
	g_autoptr(Job) worse = trial_run(session, trial_new(prog_clone(other->prog)));
	g_autoptr(Job) usual = trial_run(session, trial_new(prog_clone(example->prog)));

	return reply_is_better(trial_last_reply(session, usual), trial_last_reply(session, worse));
}

void values_infer(struct session *session, struct operation *operation,
		  const struct example *example)
{
	g_autoptr(GPtrArray) jobs = trials_new();
	struct slots slots;
	size_t tried[2 * MAX_SLOTS + 1] = { 0 };

	slots_find(&slots, operation, program_last_call(example->prog));
	g_ptr_array_add(jobs, trial_new(prog_clone(example->prog)));
	for (size_t i = 0; i < slots.count; i++) {
		const uint64_t value = slots.at[i].arg->value;

		for (int j = 0; slot_is_number(&slots.at[i]) && j <= (value > SMALL); j++) {
			tried[jobs->len] = i;
			g_ptr_array_add(jobs, new_trial(session, example, i, j ? 2 : value + STEP));
		}
	}
	trials_run(session, jobs);

	const struct reply usual = trial_last_reply(session, jobs->pdata[0]);
	const struct example *best = session_progress(session, operation)->best;
	const bool has_only_failed = !best || best->error;

	for (size_t i = 0; usual.returned && !usual.error && i < slots.count; i++)
		if (slots.at[i].word->are_tentative)
			slots.at[i].word->value_count = slots.at[i].word->are_tentative = 0;
	for (size_t i = 1; i < jobs->len && !operation->has_changed; i++) {
		const struct reply reply = trial_last_reply(session, jobs->pdata[i]);
		const struct slot *slot = &slots.at[tried[i]];
		const bool is_worse = reply_is_better(usual, reply);

		/* A trial may have changed the driver for all that came after it. */
		if (is_worse && !still_does_better(session, example, jobs->pdata[i]))
			return;
		if ((is_worse || reply.error == EBADF || reply.error != usual.error) &&
		    slot->word->size >= MODEL_WORD && is_descriptor(session, example, tried[i])) {
			*slot->word = (struct word){ WORD_HANDLE, slot->word->size,
						     .handle = &session->model->any_fd };
			session->model->takes_any_fd = true;
			model_note_change(session->model, operation);
		} else if (is_worse && (!usual.error || has_only_failed)) {
			slot->word->are_tentative |= usual.error && !slot->word->value_count;
			word_add_value(slot->word, slot->arg->value);
		}
	}
}

static void add_constant(GArray *constants, uint64_t value)
{
	for (size_t i = 0; i < constants->len; i++)
		if (g_array_index(constants, uint64_t, i) == value)
			return;
	g_array_append_val(constants, value);
}

/* The last comparisons of a call are those that ended it. A limit is off by one half of the time.
 */
static GArray *list_constants(struct session *session, const struct example *example)
{
	static const uint64_t usual[] = { 2, 3, 4, 8, 16, 32, 64, 512, 4096, 0, UINT64_MAX };
	g_autoptr(Job) job = trial_run(session, trial_new(prog_clone(example->prog)));
	g_autoptr(GArray) compared = g_array_new(false, false, sizeof(struct operand));
	GArray *constants = g_array_new(false, false, sizeof(uint64_t));
	const size_t last = prog_length(job->prog) - 1;
	const uint32_t command = session_operation(session, job->prog)->number;

	for (size_t i = 0; i < job->results[last].edge_count; i++) {
		const uint64_t edge = job_edges(job, last)[i];

		if (!wire_edge_is_remote(edge) &&
		    driver_code_is_near(session->code, wire_edge_to(edge)))
			driver_code_block_constants(session->code, wire_edge_to(edge), compared);
	}
	add_constant(constants, 1);
	for (size_t i = compared->len;
	     i-- && constants->len < MAX_CONSTANTS - G_N_ELEMENTS(usual);) {
		const uint64_t value = g_array_index(compared, struct operand, i).value;

		/* Those of the switch over the commands are of no use. */
		if (command > UINT8_MAX && (uint16_t)(value ^ command) <= UINT8_MAX)
			continue;
		add_constant(constants, value);
		add_constant(constants, value + 1);
	}
	for (size_t i = 0; i < G_N_ELEMENTS(usual); i++)
		add_constant(constants, usual[i]);
	return constants;
}

struct packer {
	struct operation *operation;
	const struct prog *example;
	GPtrArray *jobs;
	struct prog *prog; /* that is being filled, or NULL */
};

static void flush(struct packer *packer)
{
	if (packer->prog)
		g_ptr_array_add(packer->jobs, trial_new(g_steal_pointer(&packer->prog)));
}

static void add_copy(struct packer *packer, size_t slot, uint64_t value)
{
	struct slots slots;

	if (!packer->prog) {
		packer->prog = prog_clone(packer->example);
		prog_remove(packer->prog, packer->prog->length - 1);
	}
	slots_find(&slots, packer->operation,
		   program_add_copy(packer->prog, program_last_call(packer->example)));
	arg_set_number(slots.at[slot].arg, value & type_mask(slots.at[slot].arg->type));
	if (packer->prog->length >= packer->example->length + PER_PROGRAM)
		flush(packer);
}

/* Where a word is known to take only some values, those of each copy that succeeded are some. */
static void note_accepted(struct operation *operation, const struct job *job, size_t first)
{
	struct slots slots;

	for (size_t i = first; i < prog_length(job->prog); i++) {
		if (!job->results[i].returned || call_result_error(&job->results[i]))
			continue;
		slots_find(&slots, operation, job->prog->calls[i]);
		for (size_t j = 0; j < slots.count; j++)
			if (slot_is_number(&slots.at[j]) && slots.at[j].word->value_count)
				word_add_value(slots.at[j].word, slots.at[j].arg->value);
	}
}

static void try_constants(struct session *session, struct operation *operation,
			  const struct example *example)
{
	g_autoptr(GArray) constants = list_constants(session, example);
	const struct progress *progress = session_progress(session, operation);
	const unsigned crashes = trials_count_crashes(session, progress->syscall);
	const int64_t end = g_get_monotonic_time() + LONGEST_SEARCH_US;
	struct slots slots;

	slots_find(&slots, operation, program_last_call(example->prog));
	/* A few words at a time, since after one crash the rest would mostly crash too. */
	for (size_t i = 0; i < slots.count &&
			   trials_count_crashes(session, progress->syscall) == crashes &&
			   g_get_monotonic_time() < end;) {
		g_autoptr(GPtrArray) jobs = trials_new();
		struct packer packer = { operation, example->prog, jobs, NULL };

		for (; i < slots.count && jobs->len < (i < EARLY_WORDS ? 1 : 8); i++) {
			const struct slot *slot = &slots.at[i];
			const size_t count = i < EARLY_WORDS ? constants->len : LATE_CONSTANTS;

			for (size_t j = 0; slot_is_number(slot) && j < count; j++)
				add_copy(&packer, i, g_array_index(constants, uint64_t, j));
			if (slot_is_number(slot) && slot->in && i < EARLY_WORDS)
				add_copy(&packer, i, slot->in->size);
		}
		flush(&packer);
		examples_try(session, jobs);
		for (size_t j = 0; j < jobs->len; j++)
			note_accepted(operation, jobs->pdata[j], example->prog->length - 1);
	}
}

/* Commands often share a header, and the checks on it. */
static void try_in_others(struct session *session, const struct operation *operation,
			  const struct example *example)
{
	const GPtrArray *others = operation->device->operations;
	const struct pointee *own = operation->argument.pointee;
	g_autoptr(GPtrArray) jobs = trials_new();

	for (size_t i = 0; own && i < others->len; i++) {
		const struct operation *other = others->pdata[i];
		const struct progress *progress = session_progress(session, other);

		if (other == operation || other->has_changed || other->kind != operation->kind ||
		    !other->argument.pointee || other->argument.pointee->size < own->size ||
		    trials_count_crashes(session, progress->syscall) ||
		    (progress->best && !progress->best->error))
			continue;

		struct prog *prog = prog_clone(example->prog);
		prog->calls[prog->length - 1] =
			call_convert(prog, program_last_call(prog), progress->syscall);
		g_ptr_array_add(jobs, trial_new(prog));
	}
	examples_try(session, jobs);
}

void values_search(struct session *session, struct operation *operation,
		   const struct example *example)
{
	try_constants(session, operation, example);
	try_in_others(session, operation, example);
}
