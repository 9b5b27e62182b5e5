#include "fuzz/learn/infer/pointers.h"

#include "prog/core/any.h"
#include "prog/core/arg.h"

#include <linux/ioctl.h>

/* Data ends at the middle of the window, so that the upper pages show an access past its end. */
#define MIDDLE (WINDOW_SIZE / 2)
#define UPPER_PAGES(pages) ((pages) >> WIRE_WINDOW_PAGES / 2)

#define LARGEST_EXTENT (4 * WIRE_PAGE_SIZE)
#define LARGEST_ELEMENT 1024
#define MAX_GROWTHS 3
#define MAX_GROWTH 256 /* bytes; more is data whose length the call gives */
#define MAX_DEPTH 3    /* of pointers */

/* One slot of an example that is tried as a pointer, with up to two other slots changed. */
struct probe {
	struct session *session;
	struct operation *operation;
	const struct prog *prog;
	size_t slot;
	bool is_bare; /* a pointer leads to none of its data, which would touch the window too */
	struct change {
		size_t slot; /* 0, which is the argument itself, for none */
		uint64_t value;
	} changes[2];
};

/* The pointer leads to @room bytes before the middle of the window. */
static struct job *new_trial(const struct probe *probe, size_t room)
{
	struct slots slots;
	struct prog *prog = program_vary(probe->session, probe->prog, &slots);
	struct slot *slot = &slots.at[probe->slot], *upper = slots_upper_half(&slots, probe->slot);

	for (const struct change *change = probe->changes; change < probe->changes + 2; change++)
		if (change->slot)
			arg_set_number(slots.at[change->slot].arg, change->value);
	if (probe->is_bare)
		arg_init(prog, slot->arg->children, &any_type, DIR_IN);
	if (slot->word->kind == WORD_POINTER) {
		slot->arg->value = WIRE_WINDOW_OFFSET + MIDDLE - room;
	} else {
		arg_set_number(slot->arg, WINDOW_ADDRESS + MIDDLE - room);
		if (upper && slot->word->size < model_pointer_size(probe->session->model))
			arg_set_number(upper->arg, 0);
	}

	struct job *job = trial_new(prog);
	job_observe(job, 0, NULL);
	return job;
}

static bool goes_past(const struct probe *probe, size_t room)
{
	g_autoptr(Job) job = trial_run(probe->session, new_trial(probe, room));

	return UPPER_PAGES(job->observation->touched);
}

/* How many bytes the call uses behind the pointer, given that it is more than @least. */
static size_t measure(const struct probe *probe, size_t least)
{
	size_t most = MAX(2 * least, 8);

	while (most < LARGEST_EXTENT && goes_past(probe, most)) {
		least = most;
		most *= 4;
	}
	for (most = MIN(most, LARGEST_EXTENT); least + 1 < most;) {
		const size_t middle = (least + most) / 2;

		*(goes_past(probe, middle) ? &least : &most) = middle;
	}
	return most;
}

static bool may_be_pointer(const struct model *model, struct slots *slots, size_t index)
{
	const struct slot *slot = &slots->at[index];

	return slot->word->kind == WORD_NUMBER &&
	       (slot->word->size >= model_pointer_size(model) || slots_upper_half(slots, index));
}

static unsigned depth_of(const struct word *word)
{
	unsigned deepest = 0;

	for (unsigned i = 0; word->pointee && i < pointee_word_count(word->pointee); i++)
		deepest = MAX(deepest, depth_of(&word->pointee->words[i]));
	return deepest + (word->pointee != NULL);
}

/* The trial of a length may change it to @value. */
static size_t extent_with(struct probe probe, size_t length, uint64_t value)
{
	probe.changes[0] = (struct change){ length, value };
	return goes_past(&probe, 0) ? measure(&probe, 0) : 0;
}

/* The size of an element, if the word at @length counts those behind the pointer; else 0. */
static size_t find_unit(const struct probe *probe, size_t length)
{
	struct probe none = *probe, two = *probe;

	none.changes[0] = (struct change){ length, 0 };
	two.changes[0] = (struct change){ length, 2 };
	if (goes_past(&none, 0))
		return 0;

	const size_t unit = extent_with(*probe, length, 1);
	return unit && unit <= LARGEST_ELEMENT && goes_past(&two, 2 * unit - 1) &&
			       !goes_past(&two, 2 * unit)
		       ? unit
		       : 0;
}

/* A length of 0 gives data if the next word is its upper half, and that is 1. */
static void find_width(const struct probe *probe, struct slots *slots, size_t length)
{
	struct probe trial = *probe;

	trial.changes[0] = (struct change){ length, 0 };
	trial.changes[1] = (struct change){ length + 1, 1 };
	if (slots_upper_half(slots, length) && length + 1 != probe->slot && goes_past(&trial, 0))
		word_widen(slots->at[length].word, sizeof(uint64_t));
}

/* Whether no other word takes the call past a length of 1, as one that set its unit would. */
static bool is_bounded(const struct probe *probe, const struct slots *slots, size_t length)
{
	const struct word *pointer = slots->at[probe->slot].word;
	struct probe trial = *probe;

	trial.changes[0] = (struct change){ length, 1 };
	for (size_t i = 1; i < slots->count; i++) {
		const struct word *word = slots->at[i].word;

		if (i == length || slots->at[i].in != slots->at[length].in || !word->size ||
		    word->kind != WORD_NUMBER || word == pointer || word == pointer + 1)
			continue;
		for (unsigned bit = 0; bit < 8 * word->size; bit++) {
			trial.changes[1] = (struct change){ i, 1ull << bit };
			if (goes_past(&trial, 1))
				return false;
		}
	}
	return true;
}

static bool find_length(const struct probe *probe, struct slots *slots, struct pointee *pointee)
{
	const struct slot *pointer = &slots->at[probe->slot];

	for (size_t i = 1; pointer->in && i < slots->count; i++) {
		struct word *word = slots->at[i].word;
		const size_t unit = slots->at[i].in == pointer->in && word->kind == WORD_NUMBER &&
						    word->size && word != pointer->word &&
						    word != pointer->word + 1
					    ? find_unit(probe, i)
					    : 0;

		if (!unit || session_is_cut_off(probe->session))
			continue;
		find_width(probe, slots, i);
		pointee->is_bounded = unit == 1 && pointee->is_written &&
				      is_bounded(probe, slots, i) &&
				      !session_is_cut_off(probe->session);
		pointee->kind = unit == 1 ? POINTEE_BYTES : POINTEE_ARRAY;
		pointee_resize(pointee, unit);
		*word = (struct word){ WORD_LENGTH, word->size,
				       .pointer = pointer->word - pointer->in->words };
		return true;
	}
	return false;
}

static void add_pointer(const struct probe *probe, struct slots *slots, const struct job *job)
{
	struct session *session = probe->session;
	const struct slot *slot = &slots->at[probe->slot];
	const uint32_t command = probe->operation->number;
	const size_t extent = measure(probe, 0);
	struct pointee found = { .is_written = job->observation->written };

	if (session_is_cut_off(session))
		return;
	pointee_resize(&found,
		       !slot->in && _IOC_DIR(command) ? MAX(extent, _IOC_SIZE(command)) : extent);
	if (extent <= sizeof(uint64_t) &&
	    driver_code_ran_function(session->code, job, prog_length(job->prog) - 1, "strn"))
		found.kind = POINTEE_STRING;
	else
		find_length(probe, slots, &found);
	*model_make_pointer(session->model, slot->word, found.size) = found;
	model_note_change(session->model, probe->operation);
}

static void find_new(struct probe probe, struct slots *slots)
{
	g_autoptr(GPtrArray) jobs = trials_new();
	size_t tried[MAX_SLOTS] = { 0 };

	for (probe.slot = 0; probe.slot < slots->count; probe.slot++) {
		if (!may_be_pointer(probe.session->model, slots, probe.slot))
			continue;
		tried[jobs->len] = probe.slot;
		g_ptr_array_add(jobs, new_trial(&probe, 0));
	}
	trials_run(probe.session, jobs);
	for (size_t i = 0; i < jobs->len; i++) {
		const struct job *job = jobs->pdata[i];

		if (!job->observation->touched)
			continue;
		probe.slot = tried[i];
		add_pointer(&probe, slots, job);
		return;
	}
}

/* In another state the call may use more of a struct, or show that a word is its length. */
static void revise(const struct probe *probe, struct slots *slots)
{
	const struct slot *slot = &slots->at[probe->slot];
	struct pointee *pointee = slot->word->pointee;

	if (pointee->kind != POINTEE_STRUCT || !arg_has_pointee(slot->arg) ||
	    probe->operation->kind == OPERATION_WRITE)
		return;

	struct probe bare = *probe;

	bare.is_bare = true;
	if (depth_of(slot->word) == 1 && find_length(&bare, slots, pointee)) {
		model_note_change(probe->session->model, probe->operation);
	} else if (pointee->growths < MAX_GROWTHS && goes_past(probe, pointee->size)) {
		const size_t extent = measure(probe, pointee->size);

		pointee->growths++;
		pointee_resize(pointee, MIN(extent, pointee->size + MAX_GROWTH));
		model_note_change(probe->session->model, probe->operation);
	}
}

void pointers_infer(struct session *session, struct operation *operation,
		    const struct example *example)
{
	struct probe probe = { session, operation, .prog = example->prog };
	struct slots slots;

	slots_find(&slots, operation, program_last_call(example->prog));
	if (depth_of(&operation->argument) < MAX_DEPTH)
		find_new(probe, &slots);
	for (; probe.slot < slots.count && !operation->has_changed; probe.slot++)
		if (slots.at[probe.slot].word->kind == WORD_POINTER)
			revise(&probe, &slots);
}
