#include "fuzz/learn/discover/transfers.h"

#include "prog/core/arg.h"
#include "prog/core/lengths.h"

#define MAX_SIZES 3
#define SMALLEST_STRUCT 2
#define LARGEST_STRUCT 8192

static const struct transfer {
	enum file_calls flag;
	const char *call, *variant;
	int refusal; /* what a device without it answers; 0 if only the driver's code can tell */
} transfers[] = {
	{ FILE_READ, "read", "file", EINVAL },    { FILE_WRITE, "write", "file", EINVAL },
	{ FILE_MMAP, "mmap", "file", ENODEV },    { FILE_POLL, "poll", "file", 0 },
	{ FILE_SEEK, "lseek", "file", 0 },        { FILE_SYNC, "fsync", "file", EINVAL },
	{ FILE_ASYNC, "ioctl", "async_file", 0 },
};

/* Defaults would ask for nothing, and be refused before the driver sees them. */
static bool fill_in(const struct place *place, void *prog)
{
	struct arg *arg = place->arg;

	if (arg->type->kind == TYPE_FLAGS)
		arg_set_number(arg, arg->type->flags.values[0]);
	else if (arg->type->kind == TYPE_INT && place->in_memory)
		arg_set_number(arg, 1);
	else if (arg->type->kind == TYPE_BUFFER)
		arg_set_bytes(prog, arg, NULL, 0, 512);
	return true;
}

static bool has_transfer(struct session *session, const struct transfer *transfer,
			 const struct device *device, const struct prog *opening)
{
	struct prog *prog = prog_clone(opening);
	struct call *call = program_add(
		prog, program_syscall(session, transfer->call,
				      model_identifier(session->model, "%s", transfer->variant)));

	walk_call(call, fill_in, prog);
	lengths_fix(call);

	g_autoptr(Job) job = trial_run(session, trial_new(prog));
	const struct reply reply = trial_last_reply(session, job);
	return reply.blocks ||
	       (device->paths->len && transfer->refusal && reply.error != transfer->refusal);
}

static int compare_sizes(const void *left, const void *right)
{
	return (int)((const struct operand *)left)->value -
	       (int)((const struct operand *)right)->value;
}

/* A handler that wants a struct compares the size with that of the struct, or with one less. */
static GArray *list_sizes(const struct session *session)
{
	g_autoptr(GArray) constants = g_array_new(false, false, sizeof(struct operand));
	GArray *sizes = g_array_new(false, false, sizeof(struct operand));

	driver_code_constants(session->code, constants);
	for (size_t i = 0; i < 2 * constants->len + 64; i++) {
		struct operand size = {
			i < 64 ? i + 1
			       : g_array_index(constants, struct operand, i / 2 - 32).value + i % 2,
			0
		};

		if (size.value && size.value <= LARGEST_STRUCT)
			g_array_append_val(sizes, size);
	}
	g_array_sort(sizes, compare_sizes);
	return sizes;
}

/* Each size at which the write gets further than at all smaller ones is that of a struct. */
static void find_structs(struct session *session, struct device *device, const struct prog *opening)
{
	g_autoptr(GArray) sizes = list_sizes(session);
	g_autoptr(GPtrArray) jobs = trials_new();
	struct reply best = { 0 };

	for (size_t i = 0; i < sizes->len; i++) {
		const uint64_t size = g_array_index(sizes, struct operand, i).value;

		if (i && size == g_array_index(sizes, struct operand, i - 1).value)
			continue;

		struct prog *prog = prog_clone(opening);
		program_add_probe(session, prog, "write", NULL, size);
		g_ptr_array_add(jobs, trial_new(prog));
	}
	trials_run(session, jobs);
	for (size_t i = 0, count = 0; i < jobs->len && count < MAX_SIZES; i++) {
		const struct job *job = jobs->pdata[i];
		const struct reply reply = trial_last_reply(session, job);
		const uint64_t size = program_last_call(job->prog)->args[2].value;

		if (i && !reply_is_better(reply, best))
			continue;
		best = reply;
		if (size >= SMALLEST_STRUCT && reply.blocks && ++count)
			model_operation(session->model, device, OPERATION_WRITE, size);
	}
}

void transfers_discover(struct session *session, struct device *device, const struct prog *opening)
{
	for (size_t i = 0; i < G_N_ELEMENTS(transfers); i++) {
		if (!has_transfer(session, &transfers[i], device, opening))
			continue;
		session->model->file_calls |= transfers[i].flag;
		if (transfers[i].flag == FILE_WRITE)
			find_structs(session, device, opening);
	}
}
