#include "prog/generate/value_pool.h"

#include "prog/core/any.h"
#include "prog/core/arg.h"

#include <string.h>

struct adder {
	struct value_pool *pool;
	size_t index;
	bool is_async;
};

static void add_result(const struct adder *adder, const struct resource *kind, uint32_t id)
{
	struct value_pool *pool = adder->pool;

	if (pool->result_count < POOL_MAX_RESULTS)
		pool->results[pool->result_count++] =
			(struct pool_result){ .kind = kind, .id = id, .maker = adder->index };
}

static void add_value(struct value_pool *pool, enum pool_kind kind, const struct arg *arg)
{
	if (pool->counts[kind] < POOL_MAX_VALUES)
		pool->values[kind][pool->counts[kind]++] = arg;
}

/* A seed may name any path, but no other call may be given it. */
static bool stays_in_folder(const struct arg *text)
{
	return text->data && text->size && text->data[0] != '/' &&
	       !memmem(text->data, text->size, "..", 2);
}

/* What an argument has anywhere in it. */
enum holds {
	HOLDS_NAME = 1,
	HOLDS_TIE = 2, /* to its call, so that a copy would not mean the same in another */
};

static unsigned holds_itself(const struct arg *arg)
{
	const struct type *type = arg->type;

	if (type->kind == TYPE_RESOURCE || type->kind == TYPE_PTR || type->kind == TYPE_VMA ||
	    arg->uses || arg->dir != DIR_IN || type_is_conditional(type))
		return HOLDS_TIE;
	if (type_is_buffer(type, BUFFER_FILENAME))
		return stays_in_folder(arg) ? HOLDS_NAME : HOLDS_TIE;
	return type->kind == TYPE_PROC ? HOLDS_NAME : 0;
}

/* The kind for @arg, or POOL_NONE. */
static enum pool_kind kind_of(const struct arg *arg, unsigned holds)
{
	switch (arg->type->kind) {
	case TYPE_PROC:
		return arg->value == PROC_NONE ? POOL_NONE : POOL_PROCS;
	case TYPE_VMA:
		return arg->special || arg->value < WIRE_MAPPING_OFFSET ? POOL_NONE : POOL_VMAS;
	case TYPE_BUFFER:
		if (arg->type->buffer.kind == BUFFER_BLOB || !stays_in_folder(arg))
			return POOL_NONE;
		return arg->type->buffer.kind == BUFFER_FILENAME ? POOL_FILES : POOL_STRINGS;
	case TYPE_STRUCT:
	case TYPE_UNION:
		return holds == HOLDS_NAME ? POOL_ADDRESSES : POOL_NONE;
	default:
		return POOL_NONE;
	}
}

/* Returns what it holds. */
static unsigned add_arg(const struct adder *adder, const struct arg *arg)
{
	unsigned holds = holds_itself(arg);

	for (size_t i = 0; i < arg->count; i++)
		holds |= add_arg(adder, &arg->children[i]);

	const enum pool_kind kind = kind_of(arg, holds);
	if (arg_defined_kind(arg) && !adder->is_async && !type_is_any_result(arg->type))
		add_result(adder, arg->type->resource, arg->defines);
	if (kind != POOL_NONE)
		add_value(adder->pool, kind, arg);
	return holds;
}

void value_pool_add_call(struct value_pool *pool, const struct prog *prog, size_t index)
{
	const struct call *call = prog->calls[index];
	struct adder adder = { pool, index, call->async };

	for (size_t i = 0; i < pool->result_count; i++)
		pool->results[i].maker += pool->results[i].maker >= index;
	if (call->syscall->ret && !call->async)
		add_result(&adder, call->syscall->ret->resource, call->defines);
	for (size_t i = 0; i < call->syscall->arg_count; i++)
		add_arg(&adder, &call->args[i]);
}

void value_pool_rebuild(struct value_pool *pool, const struct prog *prog)
{
	pool->result_count = 0;
	memset(pool->counts, 0, sizeof(pool->counts));
	for (size_t i = 0; i < prog->length; i++)
		value_pool_add_call(pool, prog, i);
}

static bool can_stand_for(const struct arg *arg, const struct type *type)
{
	if (type->kind == TYPE_PROC)
		return arg->type->proc.start == type->proc.start &&
		       arg->value < type->proc.per_worker;
	if (type->kind != TYPE_BUFFER)
		return arg->type == type;
	return !type->buffer.count || type_lists_bytes(type, arg);
}

const struct arg *value_pool_pick(const struct value_pool *pool, struct rng *rng,
				  enum pool_kind kind, const struct type *like)
{
	const struct arg *picked = NULL;
	uint64_t total = 0;

	for (size_t i = 0; i < pool->counts[kind]; i++) {
		const struct arg *arg = pool->values[kind][i];

		if (random_reservoir(rng, &total, !like || can_stand_for(arg, like)))
			picked = arg;
	}
	return picked;
}
