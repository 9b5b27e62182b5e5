#include "fuzz/learn/infer/results.h"

#include "prog/core/arg.h"

#include <fcntl.h>

#define MAX_PRODUCERS 32
#define MAX_STEADY 2   /* of one call's numbers that are the same each time; most are mere facts */
#define MAX_DEVICES 12 /* beyond which a descriptor gets no commands of its own */
#define FIRST_FD 3
#define LAST_FD 64

static bool find_end(const struct place *place, void *data)
{
	uint64_t *end = data;

	if (arg_has_pointee(place->arg) && place->arg->value < WIRE_MAPPING_OFFSET)
		*end = MAX(*end, place->arg->value + arg_size(place->arg->children));
	return true;
}

void producer_observe(struct job *job)
{
	uint64_t end = 0;

	walk_prog(job->prog, find_end, &end);
	job_observe(job, end, NULL);
}

static uint64_t read_memory(const struct job *job, uint64_t offset, size_t size)
{
	const GByteArray *memory = job->observation->bytes;
	uint64_t value = 0;

	if (memory && offset + size <= memory->len)
		memcpy(&value, memory->data + offset, size);
	return value;
}

uint64_t producer_read(const struct producer *producer, const struct job *job, size_t call)
{
	struct slots slots;

	if (!producer->word)
		return job->results[call].value;
	slots_find(&slots, producer->operation, job->prog->calls[call]);

	const struct slot *slot = slots_of_word(&slots, producer->word);
	return slot ? read_memory(job, slot->offset, producer->size) : 0;
}

uint32_t producer_keep(const struct producer *producer, struct prog *prog)
{
	struct slots slots;

	if (!producer->word)
		return program_last_call(prog)->defines;
	slots_find(&slots, producer->operation, program_last_call(prog));

	struct slot *slot = slots_of_word(&slots, producer->word);
	if (!slot || !type_is_number(slot->arg->type))
		return 0;
	slot->arg->size = producer->size;
	return slot->arg->defines = slot->arg->defines ?: prog->id_limit++;
}

static struct reply try_as_descriptor(struct session *session, struct prog *prog, uint32_t result,
				      uint64_t value)
{
	struct call *call = program_add_probe(session, prog, "fcntl", NULL, 0);

	arg_set_number(&call->args[0], value);
	call->args[0].uses = result;
	arg_set_number(&call->args[1], F_GETFD);

	g_autoptr(Job) job = trial_run(session, trial_new(prog));
	return trial_last_reply(session, job);
}

/* It is open after the call, and was not before. */
static bool is_new_descriptor(struct session *session, const struct producer *producer,
			      const struct example *example, uint64_t value)
{
	if (value < FIRST_FD || value > LAST_FD)
		return false;

	struct prog *with = prog_clone(example->prog);
	const struct reply after =
		try_as_descriptor(session, with, producer_keep(producer, with), -1);
	if (!after.returned || after.error)
		return false;

	struct prog *without = prog_clone(example->prog);
	prog_remove(without, without->length - 1);
	return try_as_descriptor(session, without, 0, value).error == EBADF;
}

static void add_device(struct session *session, const struct producer *producer,
		       const struct example *example)
{
	struct model *model = session->model;
	struct operation *operation = producer->operation;
	const struct handle *fd = &model->any_fd;

	if (model->devices->len < MAX_DEVICES) {
		struct device *device =
			model_device(model, model_identifier(model, "%x_dev", operation->number));

		g_hash_table_insert(session->openings, device, prog_clone(example->prog));
		fd = &device->fd;
	}
	if (producer->word)
		*producer->word = (struct word){ WORD_HANDLE, producer->word->size, .handle = fd,
						 .is_result = true };
	else
		operation->result = fd;
	model_note_change(model, operation);
}

static void add_producer(struct session *session, struct producer producer)
{
	for (size_t i = 0; i < session->producers->len; i++) {
		const struct producer *known =
			&g_array_index(session->producers, struct producer, i);

		if (known->operation == producer.operation && known->word == producer.word)
			return;
	}
	if (session->producers->len < MAX_PRODUCERS)
		g_array_append_val(session->producers, producer);
}

/* @job has the example's last call twice. @given is what the first was given in that place. */
static void judge(struct session *session, const struct example *example, const struct job *job,
		  struct producer producer, uint64_t given, unsigned *steady)
{
	const size_t second = prog_length(job->prog) - 1;
	const uint64_t value = producer_read(&producer, job, second - 1);
	const uint64_t again = call_result_error(&job->results[second])
				       ? value
				       : producer_read(&producer, job, second);

	if (value == given && again == given)
		return;
	if (is_new_descriptor(session, &producer, example, value))
		add_device(session, &producer, example);
	else if (value != again || (*steady)++ < MAX_STEADY)
		add_producer(session, producer);
}

static void note_written(struct session *session, const struct job *job, const struct slot *slot)
{
	const GByteArray *memory = job->observation->bytes;
	const struct arg *bytes =
		slot->word->pointee && arg_has_pointee(slot->arg) ? slot->arg->children : NULL;
	struct pointee *written = NULL;

	if (bytes && bytes->type->kind == TYPE_BUFFER && bytes->data &&
	    slot->arg->value + bytes->size <= memory->len &&
	    memcmp(bytes->data, memory->data + slot->arg->value, bytes->size) != 0)
		written = slot->word->pointee;
	if (slot->in && type_is_number(slot->arg->type) && !slot->arg->uses &&
	    read_memory(job, slot->offset, slot->word->size) !=
		    (slot->arg->value & type_mask(slot->arg->type)))
		written = slot->in;
	if (written && !written->is_written) {
		written->is_written = true;
		session->model->changes++;
	}
}

/* Two words that both look random are one. */
static unsigned width_of(const struct job *job, struct slots *slots, size_t index)
{
	const struct slot *low = &slots->at[index], *high = slots_upper_half(slots, index);

	return high && (low->word - low->in->words) % 2 == 0 &&
			       read_memory(job, low->offset, MODEL_WORD) > UINT16_MAX &&
			       read_memory(job, high->offset, MODEL_WORD) > UINT16_MAX &&
			       read_memory(job, high->offset, MODEL_WORD) != high->arg->value
		       ? sizeof(uint64_t)
		       : low->word->size;
}

void results_infer(struct session *session, struct operation *operation,
		   const struct example *example)
{
	struct prog *prog = prog_clone(example->prog);
	const size_t first = prog->length - 1;
	unsigned steady = 0;
	struct slots slots;

	program_add_copy(prog, program_last_call(prog));

	g_autoptr(Job) job = trial_new(prog);
	producer_observe(job);
	if (!trial_run(session, job)->observation->bytes ||
	    call_result_error(&job->results[first]) || prog->length != first + 2)
		return;
	if (operation->kind == OPERATION_IOCTL && !operation->result)
		judge(session, example, job, (struct producer){ operation, NULL, MODEL_WORD }, 0,
		      &steady);
	slots_find(&slots, operation, prog->calls[first]);
	for (size_t i = 0; i < slots.count && !operation->has_changed; i++) {
		const struct slot *slot = &slots.at[i];
		const unsigned size = width_of(job, &slots, i);

		note_written(session, job, slot);
		if (!slot->in || slot->word->size < MODEL_WORD || slot->word->is_result ||
		    slot->arg->uses ||
		    (slot->word->kind != WORD_NUMBER && slot->word->kind != WORD_HANDLE))
			continue;
		judge(session, example, job, (struct producer){ operation, slot->word, size },
		      slot->arg->value, &steady);
		i += size > slot->word->size;
	}
}
