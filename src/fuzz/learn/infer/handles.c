#include "fuzz/learn/infer/handles.h"

#include "fuzz/learn/infer/results.h"
#include "fuzz/learn/trials/examples.h"
#include "prog/core/arg.h"
#include "prog/core/results.h"
#include "prog/minimise/dependencies.h"

#define MAX_WORDS 12 /* of one call, that are tried */
#define NEARBY 7
#define MAX_CRASHES 4

/* The calls that make a producer's number. */
struct source {
	const struct producer *producer;
	struct prog *prog; /* its last call does; NULL if that fails now */
	uint64_t value;    /* as it was once */
};

enum variant {
	WITH_HANDLE,
	WITH_NEARBY,
	WITHOUT_PRODUCER,
	VARIANTS,
};

/* It is called twice where it can be, since the first handle is often 0, like any unset word. */
static struct source open_source(struct session *session, const struct producer *producer)
{
	const struct example *best = session_progress(session, producer->operation)->best;
	struct source source = { producer, NULL, 0 };

	for (int times = 2; times && best && !best->error && !source.prog; times--) {
		struct prog *prog = prog_clone(best->prog);

		if (times > 1)
			program_add_copy(prog, program_last_call(prog));

		g_autoptr(Job) job = trial_new(prog);
		producer_observe(job);

		const struct reply reply = trial_last_reply(session, trial_run(session, job));
		if (!reply.returned || reply.error)
			continue;
		source.prog = prog_clone(prog);
		source.value = producer_read(producer, job, prog->length - 1);
	}
	return source;
}

struct appending {
	const struct prog *first;
	const struct result *results; /* of the appended program */
	uint32_t shift;
};

/* The appended calls act on the descriptors that the producer used, where they can. */
static bool move_results(const struct place *place, void *data)
{
	const struct appending *appending = data;
	struct arg *arg = place->arg;
	const struct resource *kind = arg->uses ? appending->results[arg->uses].resource : NULL;

	arg->defines += arg->defines ? appending->shift : 0;
	if (arg->uses)
		arg->uses = (kind && resource_is_descriptor(kind)
				     ? program_last_result(appending->first, kind)
				     : 0)
				    ?: arg->uses + appending->shift;
	return true;
}

static struct prog *concatenate(const struct prog *first, const struct prog *second)
{
	struct prog *prog = prog_clone(first);
	g_autofree struct result *results = results_list(second);
	struct appending appending = { first, results, prog->id_limit };
	struct dependencies dependencies;

	dependencies_find(&dependencies, second);
	prog->id_limit += second->id_limit;
	for (size_t i = 0; i < second->length; i++) {
		/* It might replace the handle, so it stays only if another call needs it. */
		if (prog_syscall(second, i) == program_last_call(first)->syscall &&
		    i + 1 < second->length && !(dependencies.makers[second->length - 1] >> i & 1))
			continue;

		struct call *call = call_copy(prog, second->calls[i]);
		call->defines += appending.shift;
		walk_call(call, move_results, &appending);
		prog_insert(prog, prog->length, call);
	}
	return prog;
}

static struct job *new_trial(const struct source *source, struct operation *consumer,
			     const struct prog *example, size_t slot, enum variant variant)
{
	g_autoptr(Prog) first = prog_clone(source->prog);
	const uint32_t result = producer_keep(source->producer, first);
	const struct syscall *produces = program_last_call(first)->syscall;
	struct prog *prog = concatenate(first, example);
	struct slots slots;

	slots_find(&slots, consumer, program_last_call(prog));

	struct arg *arg = slots.at[slot].arg;
	arg_set_number(arg, source->value & type_mask(arg->type));
	if (variant != WITHOUT_PRODUCER) {
		arg->uses = result;
		arg->addend = variant == WITH_NEARBY ? NEARBY : 0;
		arg->size = slots.at[slot].in ? source->producer->size : 0;
	}
	for (size_t i = first->length; variant == WITHOUT_PRODUCER && i--;)
		if (prog_syscall(prog, i) == produces)
			prog_remove(prog, i);
	return trial_new(prog);
}

/* In a call that succeeds, a word that could be any number is no handle. */
static bool may_take(struct slots *slots, size_t index, const struct example *example,
		     const struct producer *producer)
{
	const struct word *word = slots->at[index].word;

	if (word->size < producer->size && !slots_upper_half(slots, index))
		return false;
	if (word->kind == WORD_HANDLE)
		return word->handle->parent && g_str_has_prefix(word->handle->parent, "int") &&
		       !(producer->word ? producer->word->handle : producer->operation->result);
	return word->kind == WORD_NUMBER && word->size >= MODEL_WORD &&
	       (example->error || word->value_count);
}

static void link_words(struct model *model, const struct producer *producer,
		       struct operation *consumer, struct slot *slot)
{
	struct operation *maker = producer->operation;
	const struct handle *made = producer->word ? producer->word->handle : maker->result;
	const struct handle *handle =
		made ?: slot->word->handle
			     ?: model_handle(model, model_identifier(model, "handle%u", model->handles->len),
					     producer->size);

	if (slot->in && producer->size != slot->word->size && slot->word->size > MODEL_WORD)
		return;
	word_widen(slot->word, producer->size);
	*slot->word = (struct word){ WORD_HANDLE, slot->word->size, .handle = handle,
				     .is_result = slot->word->is_result };
	model_note_change(model, consumer);
	if (made && (!producer->word || producer->word->is_result))
		return;
	if (producer->word) {
		word_widen(producer->word, producer->size);
		*producer->word = (struct word){ WORD_HANDLE, producer->size, .handle = handle,
						 .is_result = true };
	} else {
		maker->result = handle;
	}
	model_note_change(model, maker);
}

static bool is_handle(struct session *session, const struct source *source,
		      struct operation *consumer, size_t slot, const struct job *with_handle)
{
	const struct prog *example = session_progress(session, consumer)->best->prog;
	const struct reply reply = trial_last_reply(session, with_handle);

	for (enum variant variant = WITH_NEARBY; variant < VARIANTS; variant++) {
		g_autoptr(Job) job =
			trial_run(session, new_trial(source, consumer, example, slot, variant));

		if (!reply_is_better(reply, trial_last_reply(session, job)))
			return false;
	}
	return true;
}

/* A handle that is found is in the example that showed it, which is then tried again. */
static void try_pair(struct session *session, const struct source *source,
		     struct operation *consumer)
{
	const struct example *example = session_progress(session, consumer)->best;
	g_autoptr(GPtrArray) jobs = trials_new();
	size_t tried[MAX_WORDS];
	struct slots slots;

	slots_find(&slots, consumer, program_last_call(example->prog));
	for (size_t i = 0; i < slots.count && jobs->len < MAX_WORDS; i++) {
		if (!may_take(&slots, i, example, source->producer))
			continue;
		tried[jobs->len] = i;
		g_ptr_array_add(jobs, new_trial(source, consumer, example->prog, i, WITH_HANDLE));
	}
	trials_run(session, jobs);
	for (size_t i = 0; i < jobs->len; i++) {
		const struct job *job = jobs->pdata[i];
		const struct reply reply = trial_last_reply(session, job);

		if ((reply.error && reply.blocks <= example->blocks) ||
		    !is_handle(session, source, consumer, tried[i], job))
			continue;
		link_words(session->model, source->producer, consumer, &slots.at[tried[i]]);
		g_ptr_array_add(session->waiting, prog_clone(job->prog));
		return;
	}
}

static bool is_ready(const struct session *session, const struct operation *operation)
{
	const struct progress *progress = session_progress(session, operation);

	return !operation->has_changed && progress->best && progress->best->is_examined &&
	       trials_count_crashes(session, progress->syscall) < MAX_CRASHES &&
	       !trials_are_slowed_by(session, progress->syscall);
}

bool handles_infer(struct session *session)
{
	const GPtrArray *operations = session->model->operations;
	bool has_tried = false;

	for (unsigned i = 0; i < session->producers->len && !session_is_over(session); i++) {
		const struct producer *producer =
			&g_array_index(session->producers, struct producer, i);
		struct source source = { 0 };

		if (producer->operation->has_changed)
			continue;
		for (size_t j = 0; j < operations->len && !session_is_over(session); j++) {
			struct progress *progress = session_progress(session, operations->pdata[j]);

			if (progress->met_producers >> i & 1 ||
			    !is_ready(session, operations->pdata[j]))
				continue;
			if (!source.producer)
				source = open_source(session, producer);
			if (!source.prog)
				break;
			progress->met_producers |= 1u << i;
			has_tried = true;
			try_pair(session, &source, operations->pdata[j]);
		}
		prog_free(source.prog);
	}
	return has_tried;
}
