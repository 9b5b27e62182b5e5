#include "fuzz/learn/trials/programs.h"

#include "prog/core/arg.h"
#include "prog/core/lengths.h"
#include "prog/core/results.h"

#include <fcntl.h>

static void add_slot(struct slots *slots, struct slot slot);

static void add_parts(struct slots *slots, struct pointee *pointee, struct arg *arg, uint64_t start,
		      uint64_t offset)
{
	if (arg->type->kind == TYPE_STRUCT || arg->type->kind == TYPE_ARRAY) {
		for (size_t i = 0; i < arg->count; offset += arg_size(&arg->children[i++]))
			add_parts(slots, pointee, &arg->children[i], start, offset);
	} else if (arg->type->kind <= TYPE_PTR && offset < pointee->size &&
		   offset / MODEL_WORD < pointee_word_count(pointee)) {
		add_slot(slots, (struct slot){ arg, &pointee->words[offset / MODEL_WORD], pointee,
					       start + offset });
	}
}

static void add_slot(struct slots *slots, struct slot slot)
{
	if (slots->count == MAX_SLOTS)
		return;
	slots->at[slots->count++] = slot;
	if (slot.word->kind == WORD_POINTER && arg_has_pointee(slot.arg))
		add_parts(slots, slot.word->pointee, slot.arg->children, slot.arg->value, 0);
}

void slots_find(struct slots *slots, struct operation *operation, struct call *call)
{
	slots->count = 0;
	add_slot(slots, (struct slot){ .arg = &call->args[operation_argument_index(operation)],
				       .word = &operation->argument });
}

struct slot *slots_of_word(struct slots *slots, const struct word *word)
{
	for (size_t i = 0; i < slots->count; i++)
		if (slots->at[i].word == word)
			return &slots->at[i];
	return NULL;
}

struct slot *slots_upper_half(struct slots *slots, size_t index)
{
	struct slot *low = &slots->at[index], *high = low + 1;

	return index + 1 < slots->count && low->in && high->word == low->word + 1 &&
			       high->word->kind == WORD_NUMBER && high->word->size == MODEL_WORD
		       ? high
		       : NULL;
}

struct prog *program_vary(const struct session *session, const struct prog *prog,
			  struct slots *slots)
{
	struct prog *copy = prog_clone(prog);

	slots_find(slots, session_operation(session, copy), program_last_call(copy));
	return copy;
}

uint32_t program_last_result(const struct prog *prog, const struct resource *kind)
{
	g_autofree struct result *results = results_list(prog);
	uint32_t last = 0;

	for (uint32_t id = 1; id < prog->id_limit; id++)
		if (resource_is(results[id].resource, kind) &&
		    (!last || results[id].maker >= results[last].maker))
			last = id;
	return last;
}

const struct syscall *program_syscall(const struct session *session, const char *call,
				      const char *variant)
{
	g_autofree char *name = g_strconcat(call, "$", variant, NULL);

	return catalog_find(session->catalog, name);
}

static bool use_last_result(const struct place *place, void *prog)
{
	struct arg *arg = place->arg;

	if (arg->type->kind == TYPE_RESOURCE && !arg->defines)
		arg->uses = program_last_result(prog, arg->type->resource);
	return true;
}

struct call *program_add(struct prog *prog, const struct syscall *syscall)
{
	struct call *call = call_new(prog, syscall);

	for (size_t i = 0; i < syscall->arg_count; i++)
		arg_set_default(prog, &call->args[i]);
	walk_call(call, use_last_result, prog);
	lengths_fix(call);
	prog_insert(prog, prog->length, call);
	return call;
}

struct call *program_add_copy(struct prog *prog, const struct call *call)
{
	struct call *copy = call_copy(prog, call);

	results_renew(prog, copy);
	prog_insert(prog, prog->length, copy);
	return copy;
}

struct call *program_add_probe(const struct session *session, struct prog *prog, const char *name,
			       const void *data, size_t size)
{
	struct call *call = program_add(prog, program_syscall(session, name, "probe"));

	if (size) {
		arg_set_bytes(prog, call->args[1].children, data, data ? size : 0, size);
		lengths_fix(call);
	}
	return call;
}

void program_add_open(const struct session *session, struct prog *prog, const char *path,
		      unsigned flags)
{
	struct call *call = program_add_probe(session, prog, "openat", path, strlen(path) + 1);

	arg_set_number(&call->args[2], flags | O_NONBLOCK | O_NOCTTY);
}

struct prog *program_open_device(const struct session *session, const struct device *device)
{
	const struct prog *before = g_hash_table_lookup(session->openings, device);
	const struct syscall *open = program_syscall(session, "syz_open_dev", device->name);

	if (!open)
		return before && !device->paths->len ? prog_clone(before) : NULL;

	struct prog *prog = before ? prog_clone(before) : prog_new();
	arg_set_number(&program_add(prog, open)->args[2], device->access | O_NONBLOCK);
	return prog;
}
