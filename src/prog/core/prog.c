#include "prog/core/prog.h"

#include "prog/core/arg.h"

#include <string.h>

#define CHUNK_SIZE 8000

/* Several times what the largest program that fits the wire needs. */
#define MEMORY_LIMIT (16u << 20)

struct chunk {
	struct chunk *next;
	size_t size, used;
	char bytes[];
};

static void add_chunk(struct prog *prog, size_t size)
{
	struct chunk *chunk = g_malloc(sizeof(*chunk) + size);

	*chunk = (struct chunk){ .next = prog->chunks, .size = size };
	prog->chunks = chunk;
}

struct prog *prog_new(void)
{
	struct prog *prog = g_new0(struct prog, 1);

	prog->id_limit = 1;
	return prog;
}

void *prog_alloc(struct prog *prog, size_t size)
{
	size = round_up(size, sizeof(uint64_t));
	if (!prog->chunks || size > prog->chunks->size - prog->chunks->used)
		add_chunk(prog, MAX(size, CHUNK_SIZE));

	char *start = prog->chunks->bytes + prog->chunks->used;
	prog->chunks->used += size;
	prog->allocated += size;
	return memset(start, 0, size);
}

bool prog_can_hold(struct prog *prog, uint64_t count, size_t item_size)
{
	if (count <= MEMORY_LIMIT && prog->allocated + count * item_size <= MEMORY_LIMIT)
		return true;
	prog->exhausted = true;
	return false;
}

struct prog *prog_clone(const struct prog *prog)
{
	struct prog *copy = prog_new();

	add_chunk(copy, prog->allocated);
	copy->id_limit = prog->id_limit;
	for (size_t i = 0; i < prog->length; i++)
		prog_insert(copy, i, call_copy(copy, prog->calls[i]));
	return copy;
}

void prog_free(struct prog *prog)
{
	if (!prog)
		return;
	while (prog->chunks) {
		struct chunk *chunk = prog->chunks;

		prog->chunks = chunk->next;
		g_free(chunk);
	}
	g_free(prog);
}

size_t prog_length(const struct prog *prog)
{
	return prog->length;
}

const struct syscall *prog_syscall(const struct prog *prog, size_t index)
{
	g_assert(index < prog->length);
	return prog->calls[index]->syscall;
}

void prog_insert(struct prog *prog, size_t index, struct call *call)
{
	g_assert(index <= prog->length && prog->length < WIRE_MAX_CALLS);
	for (size_t i = prog->length++; i > index; i--)
		prog->calls[i] = prog->calls[i - 1];
	prog->calls[index] = call;
}

void prog_remove(struct prog *prog, size_t index)
{
	g_assert(index < prog->length);
	prog->length--;
	for (size_t i = index; i < prog->length; i++)
		prog->calls[i] = prog->calls[i + 1];
}

struct call *call_new(struct prog *prog, const struct syscall *syscall)
{
	struct call *call = prog_alloc(prog, sizeof(*call));

	call->syscall = syscall;
	call->defines = prog->id_limit++;
	call->args = prog_alloc(prog, syscall->arg_count * sizeof(struct arg));
	for (size_t i = 0; i < syscall->arg_count; i++)
		arg_init(prog, &call->args[i], syscall->args[i].type, DIR_IN);
	return call;
}

struct call *call_copy(struct prog *prog, const struct call *call)
{
	struct call *copy = prog_alloc(prog, sizeof(*copy));

	*copy = *call;
	copy->args = prog_alloc(prog, call->syscall->arg_count * sizeof(struct arg));
	for (size_t i = 0; i < call->syscall->arg_count; i++)
		arg_copy(prog, &copy->args[i], &call->args[i]);
	return copy;
}
